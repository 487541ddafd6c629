"""The npm package, packed and installed, with the React page of the manual built against it."""

import json
import re
import subprocess
import sys
import tomllib

from playwright.async_api import expect

from support.docs import code_blocks
from support.pages import IN_BROWSER
from support.processes import ROOT, Process, clean_environment, free_port, require

MANUAL = "reference/javascript-client.md"
SOURCE = "clients/kibitz_web/static/kibitz.js"
BORROWED = ["react", "react-dom", "@types", "json-schema-to-typescript"]
MISTAKES = {
    'kind: "drop"': 'kind: "dorp"',
    '"drop", col }': '"drop", col: String(col) }',
    '"room.start"': '"room.strat"',
    "fields.turn": "fields.trun",
    "?.name;": "?.nmae;",
    'mode: "versus"': 'mode: "verses"',
}


def run(command, folder, *, succeeds=True):
    """The tools come from the checkout, as `npx` would find them in the project."""
    program, *words = command.removeprefix("npx ").split() if isinstance(command, str) else command
    if program in ("node", "npm"):
        program = require(program, "install Node 20.10 or later")
    else:
        program = require(str(ROOT / "node_modules/.bin" / program), "npm install")
    env = clean_environment(npm_config_offline="true", npm_config_update_notifier="false")
    done = subprocess.run([program, *words], cwd=folder, env=env, capture_output=True, text=True)
    assert (done.returncode == 0) == succeeds, done.stdout + done.stderr
    return done.stdout


def install_package(project):
    run(["npm", "pack", "--pack-destination", project], ROOT)
    (project / "package.json").write_text("{}")
    run(["npm", "install", "--no-audit", "--no-fund", "--no-package-lock", *project.glob("kibitz-*.tgz")], project)
    for name in BORROWED:
        (project / "node_modules" / name).symlink_to(ROOT / "node_modules" / name)
    return project / "node_modules/kibitz"


@IN_BROWSER
async def test_the_manuals_react_page_builds_strictly_and_plays_and_mistakes_do_not_compile(
    serve, visit, launch, tmp_path
):
    url = serve("--game=four_in_a_row:FourInARow", env={"PYTHONPATH": str(ROOT / "examples/four_in_a_row")}).url
    (project := tmp_path / "project").mkdir()
    package = install_package(project)
    packed = {str(path.relative_to(package)) for path in package.rglob("*") if path.is_file()}
    assert packed == {"LICENSE", "README.md", "package.json", "build/kibitz.d.ts", SOURCE}
    assert (package / SOURCE).read_bytes() == (ROOT / SOURCE).read_bytes()

    sources = {"make-types.mjs": code_blocks(MANUAL, "js")[1], "page.tsx": code_blocks(MANUAL, "tsx")[0]}
    for name, source in sources.items():
        (project / name).write_text(source.replace("http://localhost:8000", url))
    make_types, check, bundle = code_blocks(MANUAL, "sh")[1].splitlines()
    for command in (make_types, check, bundle):
        run(command, project)

    wrong = {f"wrong{number}.tsx": mistake for number, mistake in enumerate(MISTAKES.items())}
    for name, mistake in wrong.items():
        (project / name).write_text(sources["page.tsx"].replace(*mistake))
    errors = run(check.replace("page.tsx", " ".join(wrong)), project, succeeds=False)
    assert sorted(re.findall(r"^(\S+)\(\d+,\d+\): error", errors, re.MULTILINE)) == list(wrong), errors

    (project / "index.html").write_text(
        '<!doctype html><meta charset="utf-8"><script type="module" src="page.js"></script>'
    )
    (project / "favicon.ico").touch()
    port = free_port()
    launch(Process([sys.executable, "-m", "http.server", port, "--bind", "127.0.0.1"], port, project))
    page = await visit(f"http://127.0.0.1:{port}/")
    await expect(page.locator("h1")).to_have_text("Ada to move")
    await page.get_by_role("button").first.click()
    for disc in "●◆":
        await expect(page.get_by_role("button", name=disc)).to_have_count(1)


def test_it_has_the_version_of_the_python_package():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert json.loads((ROOT / "package.json").read_text())["version"] == version
    assert f"kibitz-{version}.tgz" in code_blocks(MANUAL, "sh")[0]
