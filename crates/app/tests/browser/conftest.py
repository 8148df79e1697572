import bidi
import pytest
from program import App


@pytest.fixture(scope="session")
def chromium_process(tmp_path_factory):
    with bidi.chromium(tmp_path_factory.mktemp("chromium")) as browser:
        yield browser


@pytest.fixture(scope="session")
def firefox_process(tmp_path_factory):
    with bidi.firefox(tmp_path_factory.mktemp("firefox")) as browser:
        yield browser


def checked(browser):
    """After each test, no script of the page may have raised an error."""
    browser.errors.clear()
    browser.resize(1280, 800)
    yield browser
    browser.visit("about:blank")
    assert browser.errors == []


@pytest.fixture(params=["chromium", "firefox"])
def browser(request):
    yield from checked(request.getfixturevalue(f"{request.param}_process"))


@pytest.fixture
def chromium(chromium_process):
    yield from checked(chromium_process)


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "Kempelen"


@pytest.fixture(autouse=True)
def settings_folder(tmp_path_factory, monkeypatch):
    """The user's own token is neither sent nor replaced, and no erasure reaches their downloads."""
    path = tmp_path_factory.mktemp("settings")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(path / "cache"))
    monkeypatch.delenv("LICHESS_TOKEN", raising=False)
    return path


@pytest.fixture
def start(folder):
    """Starts the app on the test's folder, by default with no engine."""
    apps = []

    def start(*arguments, engine=("--no-engine",), **settings):
        apps.append(App("app", "--no-browser", "--folder", folder, *engine, *arguments, **settings))
        return apps[-1]

    yield start
    for app in apps:
        if app.process.returncode is None:
            app.kill()
