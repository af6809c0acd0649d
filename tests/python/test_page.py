"""The page, in Chromium. With SCREENSHOTS=FOLDER, a picture of every view is saved there."""

import json
import os
import shutil
from urllib.parse import urlencode

import classroom
import pytest
from playwright.sync_api import expect, sync_playwright

SCREENS = {"phone": (360, 740), "projector": (1280, 720)}


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        arguments = ["--disable-background-networking"]
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=arguments)


@pytest.fixture
def page(browser):
    """A tab in which any error, dialog or request beyond the page itself fails the test."""
    tab = browser.new_page()
    problems = []
    tab.on("pageerror", problems.append)
    tab.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
    tab.on("request", lambda sent: sent.is_navigation_request() or problems.append(sent.url))
    yield tab
    tab.close()
    assert not problems


@pytest.fixture
def link(class_folder):
    def make(file="index.html", **values):
        return f"{(class_folder / 'contest-results' / file).as_uri()}#{urlencode(values)}"

    return make


@pytest.mark.parametrize("theme", ["light", "dark"])
@pytest.mark.parametrize("screen", SCREENS)
def test_every_view_fits_the_screen_and_shows_names_as_text(screen, theme, page, link):
    width, height = SCREENS[screen]
    page.set_viewport_size({"width": width, "height": height})
    page.emulate_media(color_scheme=theme)
    views = {
        "standings": (link(), classroom.SCRIPT),
        "crosstable": (link(view="crosstable"), classroom.SCRIPT),
        "entrant": (link(view="entrant", name=classroom.SCRIPT), "=1+1"),
        "games": (link(view="games", a=classroom.SCRIPT, b="=1+1", shot=80), "=1+1 fires here"),
        "failures": (link(view="entrant", name="flaky"), "<b onmouseover=alert(3)>"),
        "report": (link("reports/flaky.html"), "</script><img src=x onerror=alert(2)>"),
        "own-name": (link("reports/_script_alert(1)__script_.html"), classroom.SCRIPT),
        "rejected": (link("reports/broken.html"), "undeclared_name"),
        "unknown": (link(view="entrant", name="<img src=x>"), "nothing about <img src=x>"),
    }
    for name, (address, words) in views.items():
        page.goto(address)
        expect(page.locator("main section:visible")).to_contain_text(words)
        assert page.locator("main script, main img, [onmouseover]").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= width, name
        for table in page.locator(".scroll:visible").all():
            assert table.evaluate("box => box.scrollWidth <= box.clientWidth"), name
        if name == "games":
            expect(page.get_by_label("Shot", exact=True)).to_be_in_viewport(ratio=1)
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=f"{folder}/{screen}-{theme}-{name}.png")


def test_the_tables_give_the_figures_of_the_result(page, link, class_folder):
    result = json.loads((class_folder / "contest-results" / "result.json").read_text())
    names = [row["name"] for row in result["standings"]]
    assert (class_folder / "contest-results" / "index.html").stat().st_size < 5_000_000
    page.goto(link())
    assert page.locator("#standings tbody th a").all_inner_texts() == names
    assert page.locator("#standings dt").all_inner_texts() == sorted(classroom.REJECTED)

    page.get_by_role("link", name="Crosstable").click()
    expect(page.locator(".cross tbody tr")).to_have_count(30)
    cells = page.locator(".cross td").all_inner_texts()
    for pair in result["pairs"]:
        a, b = names.index(pair["a"]), names.index(pair["b"])
        assert cells[30 * a + b] == f"{100 * pair['a_wins'] / pair['games']:.0f}"
        assert cells[30 * b + a] == f"{100 * pair['b_wins'] / pair['games']:.0f}"
    page.locator(".cross tbody tr").nth(2).locator("td a").first.click()
    expect(page.locator("figcaption b")).to_have_text([f"{names[n]} fires here" for n in (2, 0)])
    page.get_by_label("Opponent").select_option("5")
    expect(page.locator("figcaption b").last).to_have_text(f"{names[5]} fires here")
    page.go_back()
    expect(page.locator("figcaption b").last).to_have_text(f"{names[0]} fires here")


def test_a_duel_is_played_by_keyboard_as_the_log_has_it(page, shell, tmp_path):
    shell("battleship tournament hunt density --games 2 --log duels.csv")
    replay = "battleship replay --log duels.csv --game 1 --format"
    first, second = json.loads(shell(f"{replay} json").stdout)["sides"]
    assert first["strategy"] == "density" and first["shots"] < second["shots"]
    shell(f"{replay} html > duel.html")
    page.clock.install()
    page.goto((tmp_path / "duel.html").as_uri())
    page.clock.pause_at("2100-01-01")
    status = page.get_by_role("status")
    sunk = 0
    for turn in range(2 * first["shots"] - 2):
        side = [first, second][turn % 2]
        cell, answer = side["moves"][turn // 2].split("=")
        page.keyboard.press("ArrowRight")
        assert status.inner_text().startswith(f"{side['strategy']} fires at {cell}: {answer}")
        sunk += answer == "sunk"
        assert page.locator(".ship").count() == sunk
    page.keyboard.press("End")
    ending = f"density wins in {first['shots']} shots. hunt would have needed {second['shots']}."
    expect(status).to_have_text(ending)

    slider = page.get_by_label("Shot", exact=True)
    for key in ["Home", "s", "Space"]:
        page.keyboard.press(key)
    page.clock.run_for(1100)
    page.keyboard.press("Space")
    page.clock.run_for(1100)
    page.keyboard.press("ArrowLeft")
    expect(slider).to_have_value("3")
    slider.fill("9")
    page.reload()
    expect(slider).to_have_value("9")
    expect(page.locator(".ship")).to_have_count(10)


def test_space_plays_after_a_click_and_presses_a_button_after_a_tab(page, link):
    page.goto(link(view="games"))
    slider = page.get_by_label("Shot", exact=True)
    for control in [page.locator(".tabs a").last, page.get_by_label("Show ships")]:
        control.click()
        expect(page.locator(".tabs a").last).to_have_attribute("aria-current", "true")
        page.keyboard.press("Space")
        page.get_by_role("button", name="Pause").click()
    expect(page.get_by_label("Show ships")).to_be_checked()
    for key in ["Shift+Tab", "Shift+Tab", "Space"]:
        page.keyboard.press(key)
    expect(slider).to_have_value("0")


def test_a_solo_game_on_another_board(page, shell, tmp_path):
    shell("battleship replay -s hunt --size 26x4 --fleet 12,1 --format html > solo.html")
    page.goto((tmp_path / "solo.html").as_uri())
    page.get_by_role("button", name="End").click()
    expect(page.get_by_role("status")).to_contain_text("hunt sinks the fleet")
    expect(page.locator(".hit")).to_have_count(13)


def test_a_tournament_of_100(page, shell, tmp_path):
    shell(f"battleship tournament {'hunt parity ' * 50} --games 4 --format html > big.html")
    page.goto((tmp_path / "big.html").as_uri())
    page.get_by_role("link", name="Crosstable").click()
    expect(page.locator(".cross td a")).to_have_count(9900)
    page.locator(".cross th a").last.click()
    expect(page.get_by_text("Watch", exact=True)).to_have_count(99)
