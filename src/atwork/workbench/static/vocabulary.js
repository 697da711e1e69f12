// The study's codes: how they are shown, searched and added to.

import { button, el, matching, pick } from "./page.js";

export const codes = new Map();
let hasOneRoot = false;

export function learnCodes(nodes) {
  codes.clear();
  nodes.forEach((node) => codes.set(node.code, node));
  hasOneRoot = nodes.filter(({ code, top }) => code === top).length === 1;
}

const nodeOf = (code) => codes.get(code) ?? { code, name: code, path: [], description: "" };

/** Where it stands in the tree. A root that all subtasks share would say nothing. */
function kindOf({ top, path }) {
  return top ? path.slice(hasOneRoot ? 1 : 0).join(" › ") : "Inductive code";
}

export function label(code) {
  const node = nodeOf(code);
  const title = [kindOf(node), node.description].filter(Boolean).join("\n");
  return el("span.label", { title }, node.name !== code && el("span.id", {}, code), node.name);
}

export function explanation(code) {
  const node = nodeOf(code);
  return [kindOf(node), node.description].filter(Boolean).map((line) => el("small", {}, line));
}

/** The whole tree, to read and to click. */
export function outline(give) {
  const rows = [...codes.values()].map(({ code, path, top, is_leaf }) => {
    const row = el(
      `li.${top && !is_leaf ? "heading" : ""}`,
      {},
      button("", () => give(code), label(code)),
    );
    row.style.marginLeft = `${0.8 * path.length}em`;
    return row;
  });
  return el("ul.outline", {}, rows);
}

/** Before anything is typed, the `likely` codes stand above the whole tree. */
export function chooseCode(likely, give, define) {
  const item = (node) => ({
    id: node.code,
    label: node.name,
    detail: kindOf(node),
    more: node.description,
    choose: () => give(node.code),
  });
  const describe = (name) =>
    pick(`What does “${name}” mean?`, (description) => [
      {
        label: `Add “${name}” to the codebook`,
        detail: description || "A description helps other coders, and the suggestions.",
        choose: () => define(name, description),
      },
    ]);
  const tree = [...codes.values()].map(item);
  pick("Search the codes, or name a new one", (typed) => {
    if (!typed) return [...[...new Set(likely)].map(nodeOf).map(item), ...tree];
    const name = typed.replace(/\s+/g, " ").toWellFormed();
    const isTaken = tree.some((one) => [one.id, one.label].some((n) => sameName(n, name)));
    const fresh = { label: `New inductive code: “${name}”`, choose: () => describe(name) };
    const found = matching(tree, typed);
    return [...found, ...(isTaken ? [] : [fresh]), ...(found.length ? [] : tree)];
  });
}

const sameName = (one, other) => one.toLowerCase() === other.toLowerCase();
