/* global add, button, scaffold */

const PLAY_MILLISECONDS = 500;
const STEPS = { ArrowRight: 1, PageDown: 1, " ": 1, End: 1e9, ArrowLeft: -1, PageUp: -1, Home: -1e9 };

// `keys` is where keys are heard, if that is more than the widget.
function render({ model, el, keys }) {
  const { root, controls, chart, send, follow } = scaffold(model, el, "csplab-player");
  // At most one request is with the kernel, so dragging never builds up a queue.
  let wanted = model.get("_frame").position;
  let asked = null;
  let timer = null;

  function go(position) {
    if (controls.disabled) return;
    wanted = Math.max(0, Math.min(position, model.get("_frame").steps));
    slider.value = wanted;
    if (asked === null) {
      asked = wanted;
      send({ position: asked });
    }
  }

  function onAnswer() {
    const isBehind = asked !== wanted;
    asked = null;
    if (isBehind) go(wanted);
  }

  function setPlaying(playing) {
    clearInterval(timer);
    timer = playing ? setInterval(tick, PLAY_MILLISECONDS) : null;
    play.textContent = playing ? "Pause" : "Play";
    if (playing) go(wanted === model.get("_frame").steps ? 0 : wanted + 1);
  }

  function tick() {
    if (wanted === model.get("_frame").steps) setPlaying(false);
    else if (asked === null) go(wanted + 1);
  }

  function jump(position) {
    setPlaying(false);
    go(position);
  }

  button(controls, "Back", () => jump(wanted - 1));
  const play = button(controls, "Play", () => setPlaying(timer === null));
  button(controls, "Forward", () => jump(wanted + 1));
  const slider = add(controls, "input");
  slider.type = "range";
  slider.setAttribute("aria-label", "Step");
  slider.addEventListener("input", () => jump(Number(slider.value)));
  const counter = add(controls, "span", "csplab-counter");
  chart.addEventListener("click", (event) => {
    const node = event.target.closest("[data-step]");
    if (node) jump(Number(node.dataset.step));
  });

  root.tabIndex = 0;
  // Space presses the button that has the focus, so the mouse leaves it on none.
  controls.addEventListener("click", ({ detail }) => detail && root.focus({ preventScroll: true }));
  function onKey(event) {
    const { key, shiftKey, target } = event;
    const by = key === " " && shiftKey ? -1 : STEPS[key];
    if (!by || event.altKey || event.ctrlKey || event.metaKey) return;
    if (key === " " && target.matches("button")) return;
    event.preventDefault();
    jump(wanted + by);
  }
  (keys ?? root).addEventListener("keydown", onKey, true);

  const unfollow = follow((frame) => {
    slider.max = frame.steps;
    if (asked === null) slider.value = wanted = frame.position;
    counter.style.minWidth = `${8 + 2 * String(frame.steps).length}ch`;
    counter.textContent = `Step ${frame.position} of ${frame.steps}`;
  }, onAnswer);
  return () => {
    clearInterval(timer);
    unfollow();
  };
}

export default { render };
