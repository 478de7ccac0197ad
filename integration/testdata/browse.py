"""Uses the web page in Chromium as a visitor would. Arguments: its URL, and a folder for screenshots."""

import shutil
import sys

from playwright.sync_api import expect, sync_playwright

site, screenshots = sys.argv[1:]
expect.set_options(timeout=30_000)

with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 1200, "height": 900})
    faults: list[str] = []
    page.on("dialog", lambda dialog: faults.append("a script ran"))
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda request: None if request.url.startswith(site) else faults.append(request.url))

    def follow(text: str) -> None:
        page.get_by_role("link", name=text).first.click()
        page.wait_for_load_state()

    def capture(name: str) -> None:
        page.screenshot(path=f"{screenshots}/{name}.png")

    page.goto(site)
    expect(page.get_by_role("row", name="bob running")).to_have_count(1)
    expect(page.get_by_role("row", name="select tip")).to_contain_text("Invalid table alias or column reference")
    capture("queries")

    cancel = site + str(page.locator("form").get_attribute("action"))
    elsewhere = browser.new_page()
    elsewhere.set_content(f'<form method="post" action="{cancel}"><button>Win a prize</button></form>')
    with elsewhere.expect_response(cancel) as refusal:
        elsewhere.get_by_role("button").click()
    assert refusal.value.status == 403, refusal.value.status

    page.get_by_role("button", name="Cancel").click()
    expect(page.locator(".state")).to_have_text("canceled")

    follow("Queries")
    follow("<script>")
    expect(page.locator("#text")).to_have_text("select '</code><script>alert(1)</script>'")

    follow("Queries")
    follow("insert overwrite")
    expect(page.locator("svg")).to_contain_text("MOVE")
    expect(page.locator("svg path").first).to_be_attached()
    expect(page.locator(".phases")).to_contain_text("Analyze")
    expect(page.locator(".plan")).to_contain_text("default.trips")
    expect(page.locator("#profile")).to_contain_text("GROUP_BY: 3 rows")
    capture("query")

    follow("Sessions")
    expect(page.locator("tbody tr")).to_have_count(2)
    for link in ("Catalog", "default", "trips"):
        follow(link)
    expect(page.locator("main")).to_contain_text("<img src=x onerror=alert(1)>")
    capture("table")
    page.go_back()
    follow("fares")
    expect(page.locator("main")).to_contain_text("city=Oslo")
    follow("Locks")
    expect(page.locator("h2")).to_have_text(["Locks", "Transactions", "Compactions"])
    expect(page.get_by_role("row", name="default@fares")).to_contain_text("EXCLUSIVE")
    capture("locks")
    follow("Settings")
    expect(page.get_by_role("row", name="fs.s3a.secret.key")).to_contain_text("(hidden)")
    assert not faults, faults
