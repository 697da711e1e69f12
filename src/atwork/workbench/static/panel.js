// Beside the transcript: the codes of the coder's utterance, and its suggestions.

import { button, el, kbd } from "./page.js";
import { explanation, label } from "./vocabulary.js";

export const speakerOf = ({ speaker }) => (speaker === "user" ? "Prompt" : "Response");

const quoteOf = (drawn, span) => el("q", {}, span ? drawn.quote(span) : "the whole utterance");

export function panel(view) {
  const { utterance, span } = view.cursor;
  const heading = el("h2", {}, `${speakerOf(utterance)}, turn ${utterance.turn}`);
  if (view.mark.compared) {
    return [heading, el("p.note", {}, "Its codes have been compared, so they stay as they are.")];
  }
  const given = view.mark.codes.map((code) =>
    el(
      "li",
      {},
      button("remove", () => view.remove(code), "Remove"),
      label(code.code),
      quoteOf(utterance.drawn, code.span),
    ),
  );
  const next = view.isFinished ? "Go on to the next transcript" : "Done with it, and on";
  return [
    heading,
    button("action", () => view.search(), kbd("c"), span ? "Code the selection" : "Code all of it"),
    button(
      "action",
      () => view.finish(),
      kbd("Enter"),
      given.length || view.isFinished ? next : "No code, and on",
    ),
    view.lastCode && button("action.line", () => view.repeat(), kbd("."), label(view.lastCode)),
    view.codesBefore.length > 0 &&
      button("action.line", () => view.copy(), kbd("s"), "The same codes as the one before"),
    given.length > 0 && el("h3", {}, "Your codes"),
    el("ul.given", {}, given),
    ...(view.work.blind ? [blindNote()] : suggestions(view)),
    el("h3", {}, "All codes"),
    view.outline,
  ].filter(Boolean);
}

const blindNote = () =>
  el(
    "p.note",
    {},
    "This transcript is in the random sample that is coded blind, which measures how far coders " +
      "and suggestions agree. The arrow keys or the mouse select words.",
  );

function suggestions(view) {
  const { shortlist, proposal, work, cursor } = view;
  const rows = shortlist.map((one, number) => {
    const state = one === proposal ? "proposed" : view.verdictOn(one);
    return el(
      `li.${state}.${one.chosen ? "" : "unlikely"}`,
      {},
      button(
        "suggestion",
        () => view.takeNumber(number),
        kbd(number < 9 ? number + 1 : " "),
        label(one.code),
        el("span.chance", {}, `${Math.round(100 * one.probability)}%`),
      ),
      one === proposal && [
        ...explanation(one.code),
        quoteOf(cursor.utterance.drawn, one.span),
        button("action", () => view.accept(), kbd("a"), "Accept"),
        button("action", () => view.reject(), kbd("x"), "Reject"),
      ],
    );
  });
  return [
    el("h3", {}, "Suggested by a model"),
    work.notice && el("p.note", {}, work.notice),
    !work.notice && !rows.length && el("p.note", {}, "None, as it has been read already."),
    el("ol.suggestions", {}, rows),
  ];
}
