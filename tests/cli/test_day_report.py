"""A day's report, as a real browser shows it."""

import html
import json
import re
import shutil
from urllib.parse import parse_qs, urlsplit

import pytest
from days import BRIEF, write
from harness import CONFIGS, lacking

TRICK = """</b><img src=x onerror="document.title='run'">&amp;' &destination=x#"""


@pytest.fixture
def browser(atoll):
    if not shutil.which("chromium"):
        lacking("needs chromium")
    offline = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
    flags = [
        "--headless",
        "--no-sandbox",
        "--disable-gpu",
        f"--user-data-dir={atoll.folder / 'profile'}",
        *offline,
    ]
    return lambda *arguments: atoll.tool("chromium", *flags, *arguments)


def observed(browser, run, script, width=1200):
    """What a function's body returns in the page, in a frame of that width."""
    probe = f"""<script>
      const all = selector => [...document.querySelectorAll(selector)];
      addEventListener('load', () => parent.postMessage(JSON.stringify((() => {{ {script} }})()), '*'));
    </script>"""
    page = run.folder / "probe.html"
    page.write_text(
        "<meta charset=utf-8><pre></pre>"
        "<script>onmessage = event => document.querySelector('pre').textContent = event.data</script>"
        f'<iframe width={width} height=800 srcdoc="{html.escape(run.text("report.html") + probe)}"></iframe>',
        encoding="utf-8",
    )
    shown = browser("--virtual-time-budget=5000", "--dump-dom", page.as_uri())
    return json.loads(html.unescape(re.search("<pre>(.*?)</pre>", shown, re.DOTALL)[1]))


def test_the_answer_comes_first_and_every_stop_is_on_the_map_and_a_sheet(atoll, browser):
    run = atoll.solve("run", CONFIGS / "day.toml", *BRIEF)
    seen = observed(
        browser,
        run,
        """const map = document.querySelector('.map'), width = map.viewBox.baseVal.width;
        map.dispatchEvent(new WheelEvent('wheel', {deltaY: -1, clientX: 300, clientY: 400}));
        return {
          figures: all('dt').slice(0, 4).map(each => each.textContent),
          parts: all('h2').map(each => each.textContent),
          colours: all('.route path').map(each => getComputedStyle(each).stroke),
          numbers: all('.route text').length, arrows: all('.route:has(.arrow)').length,
          bars: all('.bar .work').length,
          links: all('.sheet a').map(each => each.href), zoom: map.viewBox.baseVal.width / width};""",
    )
    assert seen["figures"] == ["Vehicles", "Kilometres, estimated", "Hours, estimated", "Left out"]
    assert (
        seen["parts"][:2] == ["Map", "Timeline"] and seen["parts"].index("The search") == 3 + run["vehicles"]
    )
    assert len(set(seen["colours"])) == seen["arrows"] == run["vehicles"]
    assert seen["numbers"] == seen["bars"] == 150 and seen["zoom"] < 1
    places = [
        f"{float(row['latitude']):.6f},{float(row['longitude']):.6f}"
        for row in run.rows("routes.csv")
        if row["latitude"]
    ]
    assert [parse_qs(urlsplit(link).query)["destination"][0] for link in seen["links"]] == places


def test_it_fits_a_phone_and_prints_only_the_sheets(atoll, browser):
    run = atoll.solve("run", CONFIGS / "day.toml", *BRIEF)
    script = """window.print = () => {};
      all('.sheet button')[1].click();
      const page = document.documentElement;
      return [page.scrollWidth - page.clientWidth, all('.sheet:not(.unprinted)').map(each => each.id)];"""
    assert observed(browser, run, script, width=360) == [0, ["sheet2"]]

    stops = write(
        atoll, "two.csv", "name,lat,lon,kg\nDepot,50,8.5,\nA,50.1,8.5,1\nB,50.2,8.5,1\nC,50.3,8.5,1\n"
    )
    run = atoll.solve("vrp", stops, "vrp.capacity=1", *BRIEF)
    browser(f"--print-to-pdf={atoll.folder / 'sheets.pdf'}", (run.folder / "report.html").as_uri())
    assert (
        len(re.findall(rb"/Type /Page\b", (atoll.folder / "sheets.pdf").read_bytes())) == run["vehicles"] == 3
    )


def test_users_text_stays_text_on_the_sheets_and_in_the_links(atoll, browser):
    quoted = '"' + TRICK.replace('"', '""') + '"'
    write(
        atoll,
        "stops.csv",
        f"name,address,kg,{quoted}\nDepot,,,\n{quoted},{quoted},1,{quoted}\n{quoted},,9,\n",
    )
    write(atoll, "vans.csv", f"name,capacity\n{quoted},5\n")
    write(atoll, "times.json", {"durations": [[0, 60, 60], [60, 0, 60], [60, 60, 0]]})
    run = atoll.solve("vrp", "stops.csv", "vrp.vehicles=vans.csv", "vrp.matrix=times.json", *BRIEF)
    script = """return {images: all('img').length, title: document.title,
      link: all('.sheet a')[0].href,
      texts: ['.left-out b', '.timeline a', '.sheet li:nth-child(2) div b',
        '.sheet span:nth-of-type(3) small']
        .map(selector => document.querySelector(selector).textContent)};"""
    seen = observed(browser, run, script)
    assert (seen["images"], seen["title"], seen["texts"]) == (0, "stops.csv", [TRICK] * 4)
    assert parse_qs(urlsplit(seen["link"]).query) == {"api": ["1"], "destination": [TRICK]}


def test_the_report_is_made_again_from_the_folder(atoll):
    run = atoll.solve("run", CONFIGS / "day.toml", *BRIEF)
    first = run.text("report.html")
    (run.folder / "report.html").unlink()
    atoll("report", run.folder)
    assert run.text("report.html") == first
    (run.folder / "plan.json").write_text('{"routes": 1}')
    assert "plan.json" in atoll.refuse("report", run.folder)
