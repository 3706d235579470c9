/* global add, button, scaffold */

// The square under a click, on a board that is too large to have an element for each.
function squareAt(picture, event) {
  const board = picture.querySelector("[data-squares]");
  if (!board) return null;
  const [size, box] = [Number(board.dataset.squares), board.getBoundingClientRect()];
  const column = Math.floor(((event.clientX - box.left) / box.width) * size);
  const row = Math.floor(((event.clientY - box.top) / box.height) * size);
  return Math.min(column, row) >= 0 && Math.max(column, row) < size ? `${column} ${row}` : null;
}

const isEnter = ({ key, shiftKey, ctrlKey }) => key === "Enter" && !shiftKey && !ctrlKey;

// Only Enter or a click picks, though a closed menu reports a change for each arrow and letter.
function onPick(menu, take) {
  let [browsing, sought, soughtAt] = [null, "", 0];
  function pick() {
    take(menu.value);
    menu.value = "";
  }
  function onKey(event) {
    const { key, target, timeStamp } = event;
    clearTimeout(browsing);
    if (key.length > 1 && key !== "Shift") sought = "";
    browsing = isEnter(event) ? null : setTimeout(() => (browsing = null));
    if (target === menu && isEnter(event) && menu.value) {
      event.preventDefault();
      pick();
    } else if (target !== menu && key.length === 1 && !event.ctrlKey && !event.metaKey) {
      // An open menu's own search would take the space in "column 3" for a pick.
      event.preventDefault();
      sought = (timeStamp - soughtAt < 1000 ? sought : "") + key.toLowerCase();
      soughtAt = timeStamp;
      [...menu.options].find(({ text }) => text.toLowerCase().startsWith(sought))?.focus();
    }
  }
  menu.addEventListener("keydown", onKey);
  menu.addEventListener("keypress", onKey);
  menu.addEventListener("pointerdown", ({ target }) => target === menu && (menu.value = ""));
  menu.addEventListener("change", () => browsing === null && pick());
}

function render({ model, el }) {
  const { controls, sentence, picture, send, follow } = scaffold(model, el, "csplab-board");
  const undo = button(controls, "Undo", () => send({ action: "undo" }));
  const reset = button(controls, "Reset", () => send({ action: "reset" }));
  const menu = add(controls, "select");
  menu.setAttribute("aria-label", "Pick a move");
  const typed = add(controls, "input", "csplab-typed");
  typed.placeholder = "variable = value";
  typed.setAttribute("aria-label", "Type a move");
  const completions = add(controls, "span", "csplab-completions");

  const assign = (move) => move && send({ action: "assign", move });
  onPick(menu, assign);
  typed.addEventListener("keydown", (event) => {
    if (!isEnter(event) || !typed.value) return;
    send({ action: "type", text: typed.value });
    typed.select();
  });

  // The first click of a double click may redraw the picture, so this listens on what stays.
  picture.addEventListener("click", (event) => {
    if (event.detail > 1) return;
    const variable = event.target.closest("[data-variable]")?.dataset.variable;
    if (variable) send({ action: "next", variable });
    else assign(event.target.closest("[data-move]")?.dataset.move ?? squareAt(picture, event));
  });

  return follow((frame) => {
    undo.disabled = reset.disabled = !frame.can_undo;
    completions.textContent = frame.completions;
    sentence.classList.toggle("csplab-refused", frame.refused);
    const moves = frame.menu.map(([move, words]) => new Option(words, move));
    menu.replaceChildren(new Option(frame.menu_title, ""), ...moves);
    typed.hidden = frame.has_all_moves && document.activeElement !== typed;
  });
}

export default { render };
