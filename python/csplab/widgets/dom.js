// Helpers for both widgets. This file is put in front of each widget's own.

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

// Lays out what both widgets show, and keeps it and `update` in step with the kernel's frame.
// Pictures arrive with all text escaped; everything else goes in as plain text.
export function scaffold(model, el, className) {
  const root = add(el, "div", `csplab-widget ${className}`);
  const controls = add(root, "div", "csplab-controls");
  const sentence = add(root, "p", "csplab-sentence");
  sentence.setAttribute("aria-live", "polite");
  const panes = add(root, "div", "csplab-panes");
  const picture = add(panes, "div", "csplab-picture");
  const domains = add(panes, "pre", "csplab-domains");

  function follow(update) {
    function show() {
      const frame = model.get("_frame");
      picture.innerHTML = frame.picture;
      sentence.textContent = frame.sentence;
      domains.textContent = frame.domains;
      update(frame);
    }
    show();
    model.on("change:_frame", show);
    return () => model.off("change:_frame", show);
  }
  return { root, controls, sentence, picture, follow };
}
