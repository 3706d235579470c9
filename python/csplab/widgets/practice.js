/* global add, button, say, scaffold */

const KEYS = "Arrows move, Enter or Space chooses, D is Done, B backtracks and U undoes.";
const SHORTCUTS = { d: "done", b: "back", u: "undo" };

// Left and right go through all the choices. Up and down go to the nearest on another line.
function neighbor(buttons, from, key) {
  const at = buttons.indexOf(from);
  const ends = { Home: 0, End: buttons.length - 1, ArrowLeft: at - 1, ArrowRight: at + 1 };
  if (key in ends) return buttons[ends[key]] ?? from;
  const way = { ArrowUp: -1, ArrowDown: 1 }[key];
  if (!way) return null;
  const here = from.getBoundingClientRect();
  let [best, least] = [from, Infinity];
  for (const other of buttons) {
    const { left, top } = other.getBoundingClientRect();
    const distance = (top - here.top) * way * 1000 + Math.abs(left - here.left);
    if ((top - here.top) * way > 4 && distance < least) [best, least] = [other, distance];
  }
  return best;
}

function render({ model, el }) {
  const { root, controls, sentence, picture, send, follow } = scaffold(model, el, "csplab-practice");
  const act = (action) => send({ action });
  const undo = button(controls, "Undo", () => act("undo"));
  const reset = button(controls, "Reset", () => act("reset"));
  const typed = add(controls, "input", "csplab-typed");
  typed.placeholder = "or type it";
  typed.setAttribute("aria-label", "Type a number");
  add(controls, "span", "csplab-keys", KEYS);
  const details = add(root, "details");
  details.open = true;
  add(details, "summary", "", "The question");
  const question = add(details, "pre");
  const refusal = add(add(root, "div", "csplab-says"), "p", "csplab-sentence");
  refusal.setAttribute("role", "status");
  sentence.parentElement.after(refusal.parentElement);
  const panel = add(picture.parentElement, "div", "csplab-choices");
  panel.tabIndex = -1;
  const buttons = () => [...panel.querySelectorAll("button")];

  // All the choices are one stop for the Tab key.
  function stopAt(chosen) {
    for (const each of buttons()) each.tabIndex = each === chosen ? 0 : -1;
  }
  panel.addEventListener("focusin", ({ target }) => target !== panel && stopAt(target));

  root.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { key, target } = event;
    if (target === typed) {
      if (key !== "Enter" || event.shiftKey || !typed.value.trim()) return;
      act(`number ${typed.value.trim()}`);
      typed.value = "";
    } else if (Object.hasOwn(SHORTCUTS, key.toLowerCase())) {
      act(SHORTCUTS[key.toLowerCase()]);
    } else if (/^\d$/.test(key) && !typed.hidden) {
      typed.focus();
    } else if (target.dataset.action) {
      const next = neighbor(buttons(), target, key);
      if (next) event.preventDefault();
      next?.focus();
    }
  });

  picture.addEventListener("click", ({ target, detail }) => {
    if (detail > 1) return;
    const move = target.closest("[data-move]")?.dataset.move;
    const variable = target.closest("[data-variable]")?.dataset.variable;
    if (move || variable) act(move ? `value ${move}` : `variable ${variable}`);
    panel.focus({ preventScroll: true });
  });

  function list(rows) {
    panel.replaceChildren();
    for (const [title, choices] of rows) {
      const row = add(panel, "div", choices.length ? "csplab-row" : "csplab-remark");
      row.setAttribute("role", "group");
      row.setAttribute("aria-label", title);
      if (title) add(row, "span", "", title);
      for (const [words, action, isOn] of choices) {
        const choice = button(row, words, () => act(action));
        choice.dataset.action = action;
        if (isOn !== null) choice.setAttribute("aria-pressed", isOn);
      }
    }
  }

  return follow((frame) => {
    const active = document.activeElement;
    const isByKey = active?.matches(":focus-visible");
    const wasInPanel = panel.contains(active);
    undo.disabled = reset.disabled = !frame.can_undo;
    question.textContent = frame.question;
    say(refusal, frame.refusal);
    refusal.classList.toggle("csplab-refused", Boolean(frame.refusal));
    root.classList.toggle("csplab-finished", frame.finished);
    list(frame.rows);
    typed.hidden = !panel.querySelector('[data-action^="number"]');
    // The keyboard stays on its choice, or else goes to the first, and never falls off the widget.
    const same = buttons().find((each) => each.dataset.action === active?.dataset.action);
    const next = same ?? buttons()[0];
    stopAt(next);
    const isLost = root.contains(active) && (active.hidden || active.disabled);
    if (wasInPanel || isLost) (next ?? panel).focus({ preventScroll: !isByKey });
  });
}

export default { render };
