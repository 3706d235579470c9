// What JupyterLite has no setting for. `exposeAppInBrowser` provides the app, once it has loaded.
while (!window.jupyterapp) await new Promise((resolve) => setTimeout(resolve, 50));
const { commands, restored, shell } = window.jupyterapp;

// A sidebar takes most of a phone's width. View > File Browser shows it until a file is opened.
const phone = matchMedia("(max-width: 760px)");
function fit() {
  for (const side of ["left", "right"]) {
    if (shell.isSideTabBarVisible(side) === phone.matches) shell.toggleSideTabBarVisibility(side);
  }
  makeRoom();
}
function makeRoom() {
  if (phone.matches) shell.collapseLeft();
}
restored.then(fit);
phone.addEventListener("change", fit);
shell.currentChanged.connect(makeRoom);
// A link with a `path` runs this command after it has opened the file.
commands.commandExecuted.connect((_, { id, result }) => {
  if (id === "docmanager:show-in-file-browser") result.then(makeRoom);
});

// JupyterLab takes two saves that overlap for a conflict, and an edit during a save for saved.
// With a save each second, both would happen.
const mended = new WeakSet();
function saveInTurn(context) {
  if (!context || mended.has(context)) return;
  mended.add(context);
  const write = context.save.bind(context);
  let [last, isEdited] = [Promise.resolve(), false];
  context.model.contentChanged.connect(() => (isEdited = true));
  async function next() {
    isEdited = false;
    await write();
    if (isEdited) context.model.dirty = true;
  }
  context.save = () => (last = last.then(next, next));
}
shell.currentChanged.connect(() => saveInTurn(shell.currentWidget?.context));

// The file browser's menu and Python read what was last saved, and a hidden page's timers may stop.
function save() {
  for (const { context } of shell.widgets("main")) if (context?.model.dirty) context.save();
}
document.addEventListener("contextmenu", save, true);
document.addEventListener("visibilitychange", save);
shell.currentChanged.connect(save);
