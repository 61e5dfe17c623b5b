"""A page in Chromium, and what a reader may expect of any page."""

import re
from contextlib import contextmanager

LAPTOP, PHONE = {"width": 1366, "height": 650}, {"width": 390, "height": 650}
_SMALLEST_TEXT = """all => Math.min(...all.map(text => {
    const {a, b} = text.getScreenCTM();
    return parseFloat(getComputedStyle(text).fontSize) * Math.hypot(a, b);
}))"""


@contextmanager
def opened(browser, path, screen):
    """It must make no error and no request."""
    page, trouble, url = browser.new_page(viewport=screen, offline=True), [], path.as_uri()
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", lambda error: trouble.append(str(error)))
    page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    page.on(
        "request", lambda request: request.is_navigation_request() or trouble.append(request.url)
    )
    page.goto(url)
    yield page
    page.close()
    assert trouble == []


def unfold(page):
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")


def hard_sentences(texts):
    """Those with over 25 words or three numbers."""
    sentences = (each for text in texts for each in re.split(r"(?<=[.?])\s+", text))
    number = re.compile(r"(?<![\w.,])\d[\d,.]*")
    return [each for each in sentences if len(each.split()) > 25 or len(number.findall(each)) > 3]


def page_faults(page):
    """It leaves the page unfolded."""
    screen = page.viewport_size
    faults = hard_sentences(page.locator(".headline :is(.claim, .rest, .action)").all_inner_texts())
    for part in ("svg", ".action"):
        boxes = (each.bounding_box() for each in page.locator(f".headline {part}").all())
        if not any(box["y"] + box["height"] <= screen["height"] for box in boxes):
            faults.append(f"no whole {part} is on the first screen")
    unfold(page)
    if (size := page.locator("figure svg text").evaluate_all(_SMALLEST_TEXT)) < 11:
        faults.append(f"a chart has text of {size:.1f} pixels")
    if page.evaluate("document.documentElement.scrollWidth") > screen["width"]:
        faults.append("it is wider than the screen")
    if len(page.content().encode()) > 5_000_000:
        faults.append("it is over 5 MB")
    return faults
