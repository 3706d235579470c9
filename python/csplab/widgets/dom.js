// Helpers for the widgets. This file is put in front of each widget's own.

const PATIENCE_MILLISECONDS = 3000;
const NO_ANSWER = "The kernel has not answered. It is busy, or else run this cell again.";
const NO_KERNEL = "The kernel is gone. Run this cell again to go on.";
const NOT_SAVED =
  "The page was reloaded, so these moves would not be saved. Display this widget again in a cell.";

export function add(parent, tag, className = "", text = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.className = className;
  element.textContent = text;
  return element;
}

export function button(parent, text, onClick) {
  const element = add(parent, "button", "", text);
  element.type = "button";
  element.addEventListener("click", onClick);
  return element;
}

// Scrolls the pane, and never the page, if what the picture is about is out of view.
function keepInView(pane) {
  const focus = pane.querySelector("[data-focus]")?.getBoundingClientRect();
  const view = pane.getBoundingClientRect();
  const pinned = pane.querySelector("[data-pinned]");
  const left = view.left + (pinned?.getBoundingClientRect().width ?? 0);
  if (focus && (focus.left < left || focus.right > view.left + pane.clientWidth)) {
    pane.scrollLeft += (focus.left + focus.right - left - view.right) / 2;
  }
  if (focus && (focus.top < view.top || focus.bottom > view.top + pane.clientHeight - 20)) {
    pane.scrollTop += (focus.top + focus.bottom - view.top - view.bottom) / 2;
  }
  pin(pane);
}

function pin(pane) {
  const pinned = pane.querySelector("[data-pinned]");
  const scale = pinned?.ownerSVGElement.getScreenCTM()?.a ?? 1;
  pinned?.setAttribute("transform", `translate(${pane.scrollLeft / scale - 1} 0)`);
}

// Pictures arrive with all text escaped; everything else goes in as plain text.
// Says whether the focus is new: until then, a pane stays where the reader scrolled it.
function draw(pane, svg) {
  const focus = () => pane.querySelector("[data-focus]")?.outerHTML;
  const before = focus();
  pane.hidden = !svg;
  pane.innerHTML = svg;
  return focus() !== before;
}

// The longest sentence so far keeps its room, so that what is below it does not jump about.
export function say(sentence, text) {
  const { dataset } = sentence.parentElement;
  sentence.textContent = text;
  if (text.length > (dataset.longest?.length ?? 0)) dataset.longest = text;
}

// Plain keys are the widget's, so that "x" cuts no cell. Shift+Enter and Ctrl+S stay Jupyter's.
function shareKeys(root) {
  function decide(event) {
    const runsCell = event.key === "Enter" && (event.shiftKey || event.altKey);
    const isOurs = !(runsCell || event.ctrlKey || event.metaKey);
    root.toggleAttribute("data-lm-suppress-shortcuts", isOurs);
  }
  root.addEventListener("keydown", (event) => {
    if (root.hasAttribute("data-lm-suppress-shortcuts")) event.stopPropagation();
  });
  window.addEventListener("keydown", decide, true);
  return () => window.removeEventListener("keydown", decide, true);
}

// Lays out what the widgets show, and keeps it and `update` in step with the kernel's frame.
export function scaffold(model, el, className) {
  const root = add(el, "div", `csplab-widget ${className}`);
  // A click anywhere in it then takes the keys from the notebook.
  root.tabIndex = -1;
  const controls = add(root, "fieldset", "csplab-controls");
  const notice = add(root, "p", "csplab-notice");
  notice.setAttribute("role", "alert");
  const sentence = add(add(root, "div", "csplab-says"), "p", "csplab-sentence");
  sentence.setAttribute("aria-live", "polite");
  const panes = add(root, "div", "csplab-panes");
  const picture = add(panes, "div", "csplab-picture");
  const side = add(panes, "div", "csplab-side");
  const heading = add(side, "div", "csplab-heading");
  const lines = add(side, "div", "csplab-lines");
  const chart = add(panes, "div", "csplab-chart");
  chart.addEventListener("scroll", () => pin(chart));
  const style = add(root, "style");
  const id = String(Math.random());
  let waiting = null;
  let checking = null;
  let postponed = null;
  let [width, height] = [0, 0];

  function send(request) {
    if (controls.disabled) return;
    waiting ??= setTimeout(() => (notice.textContent = NO_ANSWER), PATIENCE_MILLISECONDS);
    try {
      model.send({ ...request, id });
    } catch {
      // Nothing else tells of a kernel that was shut down.
      onKernelGone();
    }
  }

  // A control that is disabled or replaced drops the focus, which gives the notebook the keys.
  const hasFocus = () => root.contains(document.activeElement);
  function keepFocus(hadFocus) {
    const isLost = !hasFocus() || document.activeElement.matches(":disabled");
    if (hadFocus && isLost) root.focus({ preventScroll: true });
  }

  function onKernelGone() {
    clearTimeout(waiting);
    controls.disabled = true;
    notice.textContent = NO_KERNEL;
    keepFocus(hasFocus());
  }

  // The style sheet fits the largest picture so far to the screen, and the others to match.
  function measure({ scale, stage }) {
    const own = picture.firstChild.viewBox.baseVal;
    width = Math.max(width, stage.width, own.width);
    height = Math.max(height, stage.height, own.height);
    // A tall picture is a list, which is better scrolled than shrunk.
    const least = height > Math.max(640, 1.4 * width) ? 0.85 : 0.5;
    // To enlarge it further, the legends of later steps may be left off the screen.
    const fitted = scale > 1 ? stage.first : height;
    const sizes = { scale, width, height, least, fitted, own: own.width, chart: stage.chart };
    for (const [name, size] of Object.entries(sizes)) root.style.setProperty(`--${name}`, size);
  }

  // The notebook saves a still picture below the widget. It is hidden while the widget shows.
  function hideStill({ still, version }) {
    const image = `img[src*="${still}"]`;
    style.textContent = `${image}, svg[data-still^="${still}"] { display: none !important; }`;
    clearTimeout(checking);
    checking = setTimeout(() => {
      const isBehind =
        document.querySelector(image) && !document.querySelector(`img[src*="${still}-${version}-"]`);
      if (!controls.disabled && waiting === null) notice.textContent = isBehind ? NOT_SAVED : "";
    }, PATIENCE_MILLISECONDS);
  }

  function follow(update, onAnswer = () => {}) {
    function show() {
      // A click is lost if what it began on is replaced before it ends.
      clearTimeout(postponed);
      if (panes.matches(":active")) {
        postponed = setTimeout(show, 30);
        return;
      }
      const [frame, hadFocus] = [model.get("_frame"), hasFocus()];
      root.classList.toggle("csplab-solved", frame.solved);
      for (const text of [frame.stage.sentence, frame.sentence]) say(sentence, text);
      side.hidden = !frame.heading;
      heading.textContent = frame.heading;
      lines.replaceChildren();
      for (const line of frame.lines.split("\n")) add(lines, "div", "", line);
      const hasMoved = draw(picture, frame.picture);
      draw(chart, frame.chart);
      measure(frame);
      if (frame.still) hideStill(frame);
      update(frame);
      keepFocus(hadFocus);
      keepInView(chart);
      if (hasMoved) keepInView(picture);
    }
    function onMessage(message) {
      if (message.answered !== id) return;
      clearTimeout(waiting);
      waiting = null;
      if (notice.textContent === NO_ANSWER) notice.textContent = "";
      onAnswer();
    }
    const listeners = Object.entries({
      "change:_frame": show,
      "msg:custom": onMessage,
      comm_live_update: onKernelGone,
    });
    for (const [name, listener] of listeners) model.on(name, listener);
    // A widget is drawn before it is put in the page, when nothing has a size yet.
    const resizes = new ResizeObserver((all) => all.forEach(({ target }) => keepInView(target)));
    for (const pane of [picture, chart]) resizes.observe(pane, { box: "border-box" });
    const unshareKeys = shareKeys(root);
    show();
    return () => {
      for (const [name, listener] of listeners) model.off(name, listener);
      resizes.disconnect();
      unshareKeys();
    };
  }
  return { root, controls, sentence, picture, chart, send, follow };
}
