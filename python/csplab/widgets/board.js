/* global add, button, scaffold */

function render({ model, el }) {
  const { controls, sentence, picture, follow } = scaffold(model, el, "csplab-board");
  const undo = button(controls, "Undo", () => model.send({ action: "undo" }));
  const reset = button(controls, "Reset", () => model.send({ action: "reset" }));
  const menu = add(controls, "select");
  menu.setAttribute("aria-label", "Pick a move");
  const completions = add(controls, "span", "csplab-completions");

  const assign = (move) => move && model.send({ action: "assign", move });
  menu.addEventListener("change", () => assign(menu.value));
  picture.addEventListener("click", (event) => {
    assign(event.target.closest("[data-move]")?.dataset.move);
  });

  return follow((frame) => {
    undo.disabled = reset.disabled = !frame.can_undo;
    completions.textContent = frame.completions;
    sentence.classList.toggle("csplab-refused", frame.refused);
    const moves = frame.menu.map(([move, words]) => new Option(words, move));
    menu.replaceChildren(new Option("Pick a move", ""), ...moves);
  });
}

export default { render };
