import { useEffect, useRef } from "preact/hooks";
import { tourUrl } from "../../address";
import type { Stop, Tour } from "../../api/types";
import { copyText } from "../../commands";
import { isPhone } from "../../screen";
import { useStore } from "../context";
import { Button } from "../controls/Button";
import { Prose } from "../controls/Prose";

interface PromptProps {
  tour: Tour;
  stop: Stop;
}

/** The prompt under the source. */
export function TourPanel(props: PromptProps) {
  return isPhone.value ? null : <Prompt {...props} />;
}

/** In one column the source is a screen away from the step, so the prompt goes above the step, and each stop scrolls there. */
export function PhoneTourPanel() {
  const { current, stop, standing } = useStore().tour;
  const anchor = useRef<HTMLDivElement>(null);
  const arriving = standing.value === "travelling";
  const shown = isPhone.value && current.value && stop.value && { tour: current.value, stop: stop.value };
  // The step's height is known only on arrival.
  useEffect(() => anchor.current?.scrollIntoView(), [arriving, current.value]);
  return shown ? (
    <>
      <div ref={anchor} class="tour-anchor" />
      <Prompt {...shown} />
    </>
  ) : null;
}

function Prompt({ tour, stop }: PromptProps) {
  const { tour: guide, notices } = useStore();
  const index = guide.index.value;
  const isLast = index === tour.stops.length - 1;
  const standing = guide.standing.value;
  const panel = useRef<HTMLElement>(null);
  const focusNext = () => panel.current?.querySelector<HTMLElement>(".primary")?.focus({ preventScroll: true });
  useEffect(focusNext, [tour]);

  async function copyLink() {
    const url = tourUrl({ id: tour.id, index: 0 });
    notices.inform((await copyText(url)) ? "Link to the tour copied" : "Copy this link", url);
  }

  function comeBack() {
    guide.goTo(index);
    focusNext();
  }

  return (
    <section ref={panel} class="tour" aria-label="Tour" aria-busy={standing === "travelling"}>
      <progress aria-label="Progress of the tour" value={index + 1} max={tour.stops.length} />
      <div class="tour-prompt" aria-live="polite">
        <h3>{stop.title}</h3>
        <p>
          <Prose text={stop.prompt} />
        </p>
      </div>
      <div class="tour-tools">
        <Button label="Copy a link to this tour" icon="share" look="icon" onClick={copyLink} />
        <Button label="Leave the tour" icon="close" look="icon" onClick={guide.leave} />
      </div>
      <div class="tour-bar">
        <span class="tour-count">
          {tour.title}: {index + 1} of {tour.stops.length}
        </span>
        {/* A prompt quotes values, so it must say when the page shows others. */}
        {standing === "changed" && <Button label="Restore the example" look="quiet" onClick={comeBack} />}
        {standing === "elsewhere" && <Button label={returnLabel(stop)} look="quiet" onClick={comeBack} />}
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

function returnLabel({ launch, step, thread }: Stop): string {
  if (launch !== undefined) {
    return launch ? `Return to launch ${launch}, step ${step}` : "Return to the program";
  }
  return thread.index === 0 ? `Return to step ${step}` : `Return to step ${step}, thread ${thread.index}`;
}
