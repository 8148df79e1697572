"""A coach's drills, as a pupil meets them on a phone."""

import base64
import subprocess

import pytest
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

PHONE = {"width": 360, "height": 740, "deviceScaleFactor": 2, "mobile": True}


@pytest.fixture(scope="module")
def page(report, event):
    return report("coach", event, "--player", "Oak*")


def starts_anew(browser):
    browser.execute_script("places.clear(); delete place.drills; sessionStorage.clear()")
    browser.execute_script("localStorage.clear()")
    browser.refresh()
    return "Drill 1 of" in shown(browser) and " 0 solved" in shown(browser)


@pytest.fixture
def drills(browser, page):
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", PHONE)
    browser.get(page)
    # On a busy machine, a reload can still find what the last test stored.
    WebDriverWait(browser, 30).until(starts_anew)
    return browser.execute_script("return DATA.players[0].blocks.find((own) => own.drills).drills")


def tap(browser, *names):
    for name in names:
        browser.find_element(By.CSS_SELECTOR, f".drill [aria-label='{name}']").click()


def move(browser, uci):
    tap(browser, uci[:2], uci[2:4])


def shown(browser):
    return browser.find_element(By.CLASS_NAME, "drill").text


def board(browser):
    return browser.find_element(By.CSS_SELECTOR, ".drill .board").get_attribute("data-position")


def arrows(browser):
    return len(browser.find_elements(By.CSS_SELECTOR, ".drill .arrow"))


def test_the_answer_stays_hidden_until_the_drill_is_solved(browser, drills):
    first = drills[0]
    assert "Best is" not in shown(browser) and not arrows(browser)
    move(browser, first["played"])
    assert "That is what you played" in shown(browser) and not arrows(browser)
    wrong = next(m for m in first["legal"] if m not in [first["played"], *first["solutions"]])
    move(browser, wrong)
    assert "There is a better move" in shown(browser)
    before = board(browser)
    move(browser, first["solutions"][-1])
    assert "Solved" in shown(browser) and first["answer"] in shown(browser)
    assert arrows(browser) == 2 and "your solution" in shown(browser) and board(browser) != before

    tap(browser, "Next")
    assert "Drill 2 of" in shown(browser) and "Best is" not in shown(browser)
    tap(browser, "Show answer")
    assert drills[1]["answer"] in shown(browser) and "Solved" not in shown(browser)
    browser.refresh()
    assert "Drill 2 of" in shown(browser) and "1 solved" in shown(browser)

    page = browser.current_url
    browser.switch_to.new_window("tab")
    browser.get(page)
    again = shown(browser)
    browser.close()
    browser.switch_to.window(browser.window_handles[0])
    assert "Drill 1 of" in again and "1 solved" in again


def test_every_drill_can_be_played_with_a_finger_on_one_screen(browser, drills):
    for drill in drills:
        square = browser.find_element(By.CSS_SELECTOR, ".squares button").rect
        assert min(square["width"], square["height"]) >= 40
        assert browser.find_element(By.CLASS_NAME, "drill").rect["height"] <= PHONE["height"]
        move(browser, drill["solutions"][0])
        tap(browser, "Next")
    assert f"{len(drills)} solved" in shown(browser)
    assert browser.execute_script("return document.documentElement.scrollWidth") <= PHONE["width"]


def test_on_paper_the_answers_come_after_the_drills(browser, drills, tmp_path):
    (tmp_path / "sheet.pdf").write_bytes(base64.b64decode(browser.print_page()))
    pages = subprocess.check_output(["pdftotext", tmp_path / "sheet.pdf", "-"], text=True)
    pages = pages.split("\f")
    last_drill = max(n for n, text in enumerate(pages) if "to play." in text)
    assert last_drill < min(n for n, text in enumerate(pages) if "Best is" in text)
