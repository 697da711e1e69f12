// The frame that every view shares: elements, messages, keys and the picker.

export const $ = (id) => document.getElementById(id);

/** Strings among the children become text, never markup. */
export function el(name, properties = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = Object.assign(document.createElement(tag), properties);
  element.classList.add(...classes.filter(Boolean));
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}

/** A button that leaves the keyboard where it was, so that Enter does not press it again. */
export function button(name, action, ...children) {
  const onmousedown = (event) => event.preventDefault();
  return el(`button.${name}`, { onclick: action, onmousedown, tabIndex: -1 }, ...children);
}

/** Leaves what has not changed, or a click that began on it would be lost. */
export function redraw(parent, children) {
  const signs = [...parent.children].map((child) => child.outerHTML);
  if (
    !same(
      signs,
      children.map((child) => child.outerHTML),
    )
  )
    parent.replaceChildren(...children);
}

export const kbd = (key) => el("kbd", {}, key);
export const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

/** It stays until it is closed, since it may say that a decision was not kept. */
export function alertOf(message) {
  Object.assign($("alert"), { textContent: `${message} (Esc closes this.)`, hidden: false });
}
$("alert").onclick = () => ($("alert").hidden = true);
addEventListener("unhandledrejection", (event) => alertOf(event.reason.message));

export function showProgress(title, badge, done, size, text) {
  $("title").textContent = title;
  $("badge").textContent = badge;
  Object.assign($("bar"), { value: done, max: size || 1 });
  $("progress").textContent = text;
}

let commands = [];
let nOpening = 0;

/** While such work goes on, keys are not taken: they were not meant for what is still shown. */
export function opening(work) {
  return async (...given) => {
    nOpening += 1;
    await work(...given).finally(() => (nOpening -= 1));
  };
}

/** Each command has `keys`, what it `does` and how to `run` it. One with a `menu` gets a button. */
export function bind(list) {
  const help = { keys: ["?"], does: "List the keys", run: showHelp, menu: "Keys" };
  commands = [...list, help];
  const shown = commands.filter((command) => command.menu);
  $("menu").replaceChildren(...shown.map((one) => button("", one.run, kbd(one.keys[0]), one.menu)));
}

function showHelp() {
  const items = commands.map(({ keys, does, run }) => ({
    label: does,
    detail: keys.length > 4 ? `${keys[0]} to ${keys.at(-1)}` : keys.join("  or  "),
    choose: () => run(keys[0]),
  }));
  pick("Search the keys", (query) => matching(items, query));
}

const NAMES = { ArrowUp: "↑", ArrowDown: "↓", ArrowLeft: "←", ArrowRight: "→", Escape: "Esc" };

addEventListener("keydown", (event) => {
  if (event.key === "Escape") $("alert").hidden = true;
  if (event.isComposing || event.altKey || event.target.closest("dialog[open]")) return;
  const name = NAMES[event.key] ?? event.key;
  const control = event.ctrlKey || event.metaKey ? "Ctrl+" : "";
  const shift = event.shiftKey && (control || event.key.length > 1) ? "Shift+" : "";
  const key = control + shift + (event.key.length > 1 ? name : name.toLowerCase());
  const command = commands.find(({ keys }) => keys.includes(key));
  if (!command) return;
  event.preventDefault();
  if (nOpening) return alertOf(`The key ${key} came while the page was busy, and did nothing.`);
  // A key that is held down must not decide on what nobody has seen.
  if (!event.repeat || command.repeats) command.run(key);
});

const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** The items that have all of the query's words, those with them in the label first. */
export function matching(items, query) {
  const words = folded(query).split(/\s+/).filter(Boolean);
  const scored = items.map((item) => {
    const label = ` ${folded(item.label)}`;
    const rest = folded(`${item.id ?? ""} ${item.detail ?? ""} ${item.more ?? ""}`);
    const score = (word) =>
      label.includes(` ${word}`)
        ? 3
        : label.includes(word)
          ? 2
          : rest.includes(word)
            ? 1
            : -Infinity;
    const isExact = [item.id ?? "", item.label].map(folded).includes(words.join(" "));
    return [item, words.reduce((sum, word) => sum + score(word), isExact && words.length ? 99 : 0)];
  });
  const found = scored.filter(([, score]) => score >= 0);
  return found.sort((one, other) => other[1] - one[1]).map(([item]) => item);
}

/** `itemsFor(query)` gives items with a `label`, a `detail` and what to do if one is chosen. */
export function pick(placeholder, itemsFor, value = "") {
  const [dialog, input, list] = ["picker", "query", "options"].map($);
  let items, at;
  const move = (to) => {
    list.children[at]?.setAttribute("aria-selected", "false");
    at = Math.max(0, Math.min(to, items.length - 1));
    list.children[at]?.setAttribute("aria-selected", "true");
    list.children[at]?.scrollIntoView({ block: "nearest" });
    input.setAttribute("aria-activedescendant", `option${at}`);
  };
  const choose = (item) => {
    dialog.close();
    item?.choose?.();
  };
  const option = (item, number) => {
    const properties = { id: `option${number}`, role: "option", onclick: () => choose(item) };
    const id = item.id && item.id !== item.label && el("span.id", {}, item.id);
    const notes = [item.detail, item.more].filter(Boolean).map((note) => el("small", {}, note));
    return el("li", properties, id, item.label, notes);
  };
  input.oninput = () => {
    items = itemsFor(input.value.trim());
    list.replaceChildren(...items.map(option));
    move(0);
  };
  input.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: 8, PageUp: -8, Tab: 1 }[event.key];
    const ends = ["Enter", "Escape"].includes(event.key);
    // For a moment after it closes, the picker still has the focus.
    if (!dialog.open || event.isComposing || !(step || ends)) return;
    event.preventDefault();
    event.stopPropagation();
    step ? move(at + step) : choose(event.key === "Enter" ? items[at] : null);
  };
  dialog.onmousedown = (event) => event.target === input || event.preventDefault();
  dialog.onclick = (event) => event.target === dialog && input.value === value && dialog.close();
  Object.assign(input, { placeholder, ariaLabel: placeholder, value }).oninput();
  // A modal one would make the browser restyle the whole transcript, which takes too long.
  dialog.show();
  $("alert").hidden = true;
  input.focus({ preventScroll: true });
}

/** A choice that this browser remembers. */
export function preference(name) {
  return {
    get isOn() {
      return name in localStorage;
    },
    toggle() {
      this.isOn ? localStorage.removeItem(name) : localStorage.setItem(name, "on");
    },
  };
}
