"""Runs code in the notebook that a JupyterLab page has open."""

NOTEBOOK = "window.jupyterapp.shell.currentWidget"


def load(page, address):
    page.goto(address)
    wait_for_the_kernel(page)


def wait_for_the_kernel(page):
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus=='idle'",
        timeout=120_000,
    )


def run(page, code):
    """Runs code as the first cell, and gives its widget."""
    execute(page, code)
    return page.locator(".csplab-widget")


def execute(page, code):
    page.evaluate(
        f"""code => {{
            {NOTEBOOK}.model.cells.get(0).sharedModel.setSource(code);
            {NOTEBOOK}.content.activeCellIndex = 0;
            return window.jupyterapp.commands.execute('notebook:run-cell');
        }}""",
        f"from csplab import *; from csplab.widgets import *\n{code}",
    )


def kernel(page, expression):
    """The repr of an expression in the notebook's kernel."""
    return page.evaluate(
        f"""async it => {{
            const request = {{code: 'pass', user_expressions: {{it}}}};
            const kernel = {NOTEBOOK}.sessionContext.session.kernel;
            const reply = await kernel.requestExecute(request).done;
            return reply.content.user_expressions.it.data['text/plain'].slice(1, -1);
        }}""",
        f"repr({expression})",
    )
