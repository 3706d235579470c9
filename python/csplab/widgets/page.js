// Plays a run that is stored in the page, by standing in for the kernel.
/* global add, render */

const KEYS = "Next step: Space, Page Down or \u2192. Previous step: Page Up or \u2190.";

async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).json();
}

function storedModel({ pieces, frames, shared, opening }) {
  const piecesAt = (numbers) => numbers.split(",").map((number) => pieces[number]);
  function frameAt(position) {
    const [solved, ...lists] = frames[position];
    const [[sentence, heading], lines, picture, chart] = lists.map(piecesAt);
    const texts = { lines: lines.join("\n"), picture: picture.join(""), chart: chart.join("") };
    return { ...shared, ...texts, sentence, heading, solved, position };
  }
  const listeners = new Map();
  let frame = frameAt(opening);
  return {
    get: () => frame,
    on: (name, listener) => listeners.set(name, listener),
    send({ position, id }) {
      frame = frameAt(position);
      listeners.get("change:_frame")();
      listeners.get("msg:custom")({ answered: id });
    },
  };
}

const main = document.querySelector("main");
render({ model: storedModel(await unpack(main.dataset.run)), el: add(main, "div"), keys: document });
add(main, "p", "csplab-keys", KEYS);
