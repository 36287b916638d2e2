import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { isTour, type Lesson, searchLessons, searchLoosely } from "../../model/search";
import { plural } from "../../model/text";
import { useStore } from "../context";
import { Dialog } from "../controls/Dialog";
import { cardToward } from "../lessons/arrows";
import { ExampleCard, TourCard } from "../lessons/Cards";

export function ExamplesDialog({ onClose }: { onClose(): void }) {
  return (
    <Dialog title="Examples" size="wide" onClose={onClose}>
      {(close) => <Gallery close={close} />}
    </Dialog>
  );
}

const categoryOf = (lesson: Lesson) => (isTour(lesson) ? "Guided tours" : lesson.category);

function countOf(lessons: Lesson[]): string {
  const tours = lessons.filter(isTour).length;
  const examples = lessons.length - tours;
  const counts = [(examples > 0 || tours === 0) && plural(examples, "example"), tours > 0 && plural(tours, "tour")];
  return counts.filter(Boolean).join(" and ");
}

function Gallery({ close }: { close(): void }) {
  const { examples, tour } = useStore();
  const query = useSignal("");
  const category = useSignal("");
  const search = useRef<HTMLInputElement>(null);
  const results = useRef<HTMLDivElement>(null);
  useEffect(() => results.current?.scrollTo(0, 0), [query.value, category.value]);

  const categories = [...new Set([...tour.all.value, ...examples].map(categoryOf))];
  const exact = searchLessons(tour.all.value, examples, query.value);
  const found = exact.length > 0 ? exact : searchLoosely(tour.all.value, examples, query.value);
  const within = (name: string) => found.filter((lesson) => !name || categoryOf(lesson) === name);
  const shown = within(category.value);
  const searching = query.value.trim() !== "";
  const cardsOf = (name: string) =>
    within(name).map((lesson) =>
      isTour(lesson) ? (
        <TourCard key={`tour ${lesson.id}`} summary={lesson} onOpened={close} />
      ) : (
        <ExampleCard key={lesson.id} example={lesson} onOpened={close} />
      ),
    );

  function onKeyDown(event: KeyboardEvent) {
    const cards = [...(results.current?.querySelectorAll<HTMLElement>(".example-card") ?? [])];
    const from = event.target as HTMLElement;
    if (from === search.current && event.key === "Enter" && searching) {
      event.preventDefault();
      cards[0]?.click();
      return;
    }
    const entering = from === search.current && event.key === "ArrowDown";
    const next = entering ? cards[0] : cardToward(event.key, from, cards, search.current ?? from);
    if (next) {
      event.preventDefault();
      next.focus();
    }
  }

  return (
    <search class="gallery" onKeyDown={onKeyDown}>
      <div class="gallery-search">
        <input
          ref={search}
          class="text-input"
          aria-label="Search the examples"
          placeholder="Topic, instruction or intrinsic"
          // On a touch screen, the keyboard would cover the list.
          autofocus={!matchMedia("(pointer: coarse)").matches}
          autocapitalize="off"
          spellcheck={false}
          value={query}
          onInput={(event) => {
            query.value = event.currentTarget.value;
          }}
        />
        <span role="status">{countOf(shown)}</span>
      </div>
      <div class="gallery-categories" role="radiogroup" aria-label="Category">
        {["", ...categories].map((name) => (
          <label key={name}>
            <input
              type="radio"
              name="category"
              checked={category.value === name}
              onChange={() => {
                category.value = name;
              }}
            />
            {name || "All"} <span class="muted">{within(name).length}</span>
          </label>
        ))}
      </div>
      <div ref={results} class="gallery-results">
        {found !== exact && shown.length > 0 && <p class="muted">Nothing has every word. These have all but one.</p>}
        {searching && <div class="example-cards">{cardsOf(category.value)}</div>}
        {!searching &&
          (category.value ? [category.value] : categories).map((name) => (
            <Group key={name} title={name}>
              {cardsOf(name)}
            </Group>
          ))}
        {shown.length === 0 && (
          <p class="gallery-empty">
            {found.length > 0
              ? `Nothing in ${category.value} matches. Choose All to see ${countOf(found)} from elsewhere.`
              : "No example or tour matches. Try fewer words, or an instruction such as shfl or cvt."}
          </p>
        )}
      </div>
    </search>
  );
}

function Group({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <section class="example-group">
      <h3>{title}</h3>
      <div class="example-cards">{children}</div>
    </section>
  );
}
