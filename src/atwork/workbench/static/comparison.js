// The view in which coders' disagreements on one transcript are settled.

import { $, button, el, kbd, showProgress } from "./page.js";
import { speakerOf } from "./panel.js";
import { ask, decide } from "./saving.js";
import { Drawn, highlight, reveal } from "./text.js";
import { explanation, label, learnCodes } from "./vocabulary.js";

const VERDICTS = { true: "accepted", false: "rejected", null: "" };

export class ComparisonView {
  at = 0;

  constructor(who, utterances, pages) {
    Object.assign(this, {
      who,
      pages,
      utterances: new Map(utterances.map((one) => [one.key, one])),
    });
  }

  load = () => ask("comparison", { who: this.who }, { method: "POST" });

  adopt({ disputes, vocabulary }) {
    this.disputes = disputes;
    learnCodes(vocabulary);
  }

  apply = ({ kind, key, code, applies }) => {
    const dispute = this.disputes.find((one) => one.key === key && one.code === code);
    if (kind === "settle" && dispute) dispute.applies = applies;
  };

  show(at) {
    CSS.highlights.clear();
    this.isShown = true;
    this.goTo(at ?? this.disputes.findIndex(({ applies }) => applies === null));
  }

  goTo(at) {
    this.at = Math.max(0, Math.min(at, this.disputes.length - 1));
    this.draw();
    scrollTo(0, 0);
    reveal([...(CSS.highlights.get("proposed") ?? [])][0]);
    document.querySelector(".proposed")?.scrollIntoView({ block: "nearest" });
  }

  draw() {
    if (!this.isShown) return;
    const [size, dispute] = [this.disputes.length, this.disputes[this.at]];
    const done = this.disputes.filter(({ applies }) => applies !== null).length;
    showProgress(this.who, "disagreements", done, size, `${done} of ${size} settled`);
    dispute ? this.#drawColumns(dispute) : $("main").replaceChildren("The coders agree.");
    $("side").replaceChildren(...(dispute ? this.#panel(dispute) : []));
  }

  #drawColumns({ key, code, coders }) {
    const said = this.utterances.get(key);
    const prompt = [...this.utterances.values()].find(({ turn }) => turn === said.turn);
    const drawings = coders.map(() => new Drawn(said.html));
    const ranges = (wanted) =>
      coders.flatMap(({ codes }, number) =>
        codes.filter(wanted).flatMap(({ span }) => drawings[number].ranges(span)),
      );
    const columns = coders.map(({ coder, codes }, number) => {
      const names = [...new Set(codes.map((one) => one.code))];
      const gave = names.includes(code);
      return el(
        `article.${gave ? "current" : ""}`,
        {},
        el("h2", {}, `${coder} ${gave ? "gave it" : "did not"}`),
        el("h4", {}, el("span.chips", {}, names.length ? names.map(label) : "no code")),
        drawings[number].element,
      );
    });
    const context = prompt !== said && [el("article.user", {}, new Drawn(prompt.html).element)];
    $("main").replaceChildren(...(context || []), el("div.columns", {}, columns));
    highlight(
      "coded",
      ranges((one) => one.code !== code),
    );
    highlight(
      "proposed",
      ranges((one) => one.code === code),
    );
  }

  #panel(current) {
    const rows = this.disputes.map((one, at) => {
      const said = this.utterances.get(one.key);
      const place = el("span.chance", {}, `${speakerOf(said)} ${said.turn}`);
      return el(
        `li.${VERDICTS[one.applies]}.${one === current ? "proposed" : ""}`,
        {},
        button("suggestion", () => this.goTo(at), label(one.code), place),
        one === current && [
          ...explanation(one.code),
          button("action", () => this.settle(true), kbd("a"), "It applies"),
          button("action", () => this.settle(false), kbd("x"), "It does not"),
        ],
      );
    });
    return [el("h2", {}, "Does the code apply?"), el("ol.suggestions", {}, rows)];
  }

  settle(applies) {
    const [at, dispute] = [this.at, this.disputes[this.at]];
    if (!dispute) return;
    const cell = {
      kind: "settle",
      who: this.who,
      key: dispute.key,
      code: dispute.code,
      about: `${this.who}: ${dispute.code}`,
    };
    const before = { ...cell, applies: dispute.applies };
    decide([{ ...cell, applies }], [before], () => this.pages.compare(this.who, at));
    this.goTo(at + 1);
  }

  get commands() {
    const step = (key) => this.goTo(this.at + ("↓j".includes(key) ? 1 : -1));
    return [
      { keys: ["a"], does: "The code applies", run: () => this.settle(true) },
      { keys: ["x"], does: "The code does not apply", run: () => this.settle(false) },
      { keys: ["Backspace", "Delete"], does: "Leave it unsettled", run: () => this.settle(null) },
      { keys: ["↓", "↑", "j", "k"], does: "Go to the next or last one", repeats: true, run: step },
    ];
  }
}
