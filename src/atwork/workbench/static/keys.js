// The keys with which a transcript is coded.

export function commandsOf(view) {
  const step = (key) => (/[↓→jn]$/.test(key) ? 1 : -1);
  const moving = (keys, does, how) => ({
    keys,
    does,
    repeats: true,
    run: (key) => view.move(how, step(key)),
  });
  const turn = (key) => view.move("goTo", view.cursor.at + step(key));
  return [
    { keys: ["c", "/"], does: "Search the codes, or add one", run: () => view.search() },
    { keys: ["Enter"], does: "Mark it as read, and go on", run: () => view.finish() },
    { keys: ["a"], does: "Accept the suggestion", run: () => view.accept() },
    { keys: ["x"], does: "Reject the suggestion", run: () => view.reject() },
    {
      keys: [..."123456789"],
      does: "Give that suggested code, to the selection if there is one",
      run: (key) => view.takeNumber(key - 1),
    },
    { keys: ["."], does: "Give the last code again", run: () => view.repeat() },
    { keys: ["s"], does: "Give the same codes as the utterance before", run: () => view.copy() },
    { keys: ["Backspace", "Delete"], does: "Remove a code", run: () => view.remove() },
    { keys: ["Shift+Enter"], does: "Mark it as unread", run: () => view.unread() },
    moving(["↓", "↑", "j", "k"], "Select the next or last sentence", "bySentence"),
    moving(["Shift+↓", "Shift+↑"], "Select a sentence more or less", "growBySentence"),
    moving(["→", "←"], "Select the next or last word", "byWord"),
    moving(["Shift+→", "Shift+←"], "Select a word more or less", "growByWord"),
    {
      keys: ["Esc"],
      does: "Select the whole utterance",
      run: () => view.move("goTo", view.cursor.at),
    },
    { keys: ["n", "p"], does: "Go to the next or last utterance", repeats: true, run: turn },
  ];
}
