import { useEffect, useRef } from "preact/hooks";
import { tourUrl } from "../../address";
import type { Stop, Tour } from "../../api/tour";
import { copyText } from "../../commands";
import { useStore } from "../context";
import { Button } from "../controls/Button";
import { Prose } from "../controls/Prose";

export function TourPanel({ tour, stop }: { tour: Tour; stop: Stop }) {
  const { tour: guide, notices } = useStore();
  const index = guide.index.value;
  const isLast = index === tour.stops.length - 1;
  const panel = useRef<HTMLElement>(null);
  useEffect(() => panel.current?.querySelector<HTMLElement>(".primary")?.focus(), [tour]);

  async function copyLink() {
    const url = tourUrl({ id: tour.id, index: 0 });
    notices.inform((await copyText(url)) ? "Link to the tour copied" : "Copy this link", url);
  }

  return (
    <section ref={panel} class="tour" aria-label="Tour" aria-busy={guide.standing.value === "travelling"}>
      <div class="tour-bar">
        <span class="tour-name">Tour: {tour.title}</span>
        <Button label="Copy a link to this tour" icon="share" look="icon" onClick={copyLink} />
        <Button label="Leave the tour" icon="close" look="icon" onClick={guide.leave} />
      </div>
      <div class="tour-prompt" aria-live="polite">
        <h3>{stop.title}</h3>
        <p>
          <Prose text={stop.prompt} />
        </p>
      </div>
      <Detour stop={stop} />
      <div class="tour-bar">
        <progress aria-label="Progress of the tour" value={index + 1} max={tour.stops.length} />
        <span class="tour-count">
          {index + 1} of {tour.stops.length}
        </span>
        <Button label="Back" disabled={index === 0} onClick={() => guide.goTo(index - 1)} />
        <Button
          label={isLast ? "Finish" : "Next"}
          look="primary"
          onClick={isLast ? guide.leave : () => guide.goTo(index + 1)}
        />
      </div>
    </section>
  );
}

/** A prompt quotes values, so it must say when the page shows others. */
function Detour({ stop }: { stop: Stop }) {
  const { tour } = useStore();
  const standing = tour.standing.value;
  if (standing !== "changed" && standing !== "elsewhere") {
    return null;
  }
  return (
    <p class="tour-detour">
      {standing === "changed"
        ? "This is about the example before your changes."
        : `This is about step ${stop.step}, in thread ${stop.thread.index}.`}
      <Button label="Return there" look="quiet" onClick={() => tour.goTo(tour.index.value)} />
    </p>
  );
}
