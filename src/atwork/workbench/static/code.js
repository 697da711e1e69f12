// The coding page: which transcript is open, and in which view.

import { ComparisonView } from "./comparison.js";
import { alertOf, bind, matching, opening, pick, preference } from "./page.js";
import { ask, follow, undo, unsaved, whenSaved } from "./saving.js";
import { TranscriptView } from "./transcript.js";

addEventListener("mouseup", (event) => view?.release?.(event));

const plain = preference("plain");
let view;

const pages = {
  open(who, key) {
    const at =
      view instanceof TranscriptView ? view.utterances.findIndex((one) => one.key === key) : -1;
    return at < 0 ? show(TranscriptView, who, key) : view.move("goTo", at);
  },
  compare(who, at) {
    const isOpen = view instanceof ComparisonView && view.who === who && at !== undefined;
    return isOpen ? view.goTo(at) : show(ComparisonView, who, at);
  },
  /** One that the coder has begun, or else the first that awaits them. */
  next: opening(async () => {
    const left = unsaved("who").add(view?.who);
    const { transcripts } = await ask("overview");
    const due = transcripts.filter(({ who, due }) => due && !left.has(who));
    const next = due.find(({ read }) => read) ?? due[0];
    if (!next)
      alertOf("No other transcript awaits you. Press d for disagreements, or run atwork build.");
    if (next || !view) await pages.open((next ?? transcripts[0]).who);
  }),
};

const show = opening(async (View, who, place) => {
  const { utterances } = await ask("text", { who, ...(plain.isOn && { plain: "" }) });
  const next = new View(who, utterances, pages);
  await follow(next);
  (view = next).show(place);
  bind([...view.commands, ...commands]);
  history.replaceState(null, "", `#${new URLSearchParams({ who })}`);
});

async function listTranscripts() {
  const { transcripts } = await ask("overview");
  const items = transcripts.map(({ who, size, read, blind, others, due }) => ({
    label: who,
    detail: [
      due ? "to do" : read && "done",
      blind && "blind",
      `you have read ${read} of ${size}`,
      others.length && `begun by ${others.join(", ")}`,
    ]
      .filter(Boolean)
      .join(" · "),
    choose: () => pages.open(who),
  }));
  pick("Search the transcripts", (query) => matching(items, query));
}

async function listDisagreements() {
  await whenSaved();
  const { transcripts } = await ask("disputes");
  const items = transcripts.map(({ who, size, open, waiting, absent }) => {
    const item = { label: who, choose: () => pages.compare(who) };
    if (size) return { ...item, detail: `${open} of ${size} to settle` };
    if (waiting.length) return { ...item, detail: `waits for ${waiting.join(" and ")} to finish` };
    const missing = absent.length ? ` Nor can ${absent.join(" or ")}, who has yet to.` : "";
    return {
      ...item,
      detail: "not compared yet",
      more: `Once it is, its coders cannot code it again.${missing}`,
    };
  });
  const none = {
    label: "Nothing to compare",
    detail: "No transcript has two coders yet.",
  };
  pick("Search the transcripts", (query) => (items.length ? matching(items, query) : [none]));
}

function togglePlain() {
  plain.toggle();
  return show(view.constructor, view.who, view.mark?.key ?? view.at);
}

const commands = [
  { keys: ["u", "Ctrl+z"], does: "Undo", run: undo, menu: "Undo" },
  { keys: ["t"], does: "List the transcripts", run: opening(listTranscripts), menu: "Transcripts" },
  {
    keys: ["d"],
    does: "Settle disagreements",
    run: opening(listDisagreements),
    menu: "Disagreements",
  },
  { keys: ["m"], does: "Show responses as Markdown, or as plain text", run: togglePlain },
];

const { study, coder, transcripts } = await ask("overview");
const asked = new URLSearchParams(location.hash.slice(1)).get("who");
document.title = `${coder} codes ${study}`;
await (transcripts.some(({ who }) => who === asked) ? pages.open(asked) : pages.next());
