"""What a person does and sees at the table, for the browser tests."""

HOSTILE = "<img src=x onerror=alert(1)>\"'&"

# The actions that a pointer cannot reach. Those behind a pick count as reached through it.
_OUT_OF_REACH = """(mayScroll) => {
  const isHit = (button) => {
    if (mayScroll) button.scrollIntoView({block: "center"});
    const {x, y, width, height} = button.getBoundingClientRect();
    const corners = [[.5, .5], [.15, .2], [.85, .8]];
    return width > 0 && corners.every(([across, down]) =>
      button.contains(document.elementFromPoint(x + width * across, y + height * down)));
  };
  const missed = all("#table [data-pick]").filter((each) => !isHit(each)).map((e) => e.ariaLabel);
  for (const button of all("#table [data-action]")) {
    pick(button.closest("[data-for]")?.dataset.for ?? "");
    if (!isHit(button)) missed.push(button.ariaLabel ?? button.textContent);
  }
  pick("");
  return missed;
}"""


def out_of_reach(page, may_scroll=False):
    page.mouse.move(0, 0)
    return page.evaluate(_OUT_OF_REACH, may_scroll)


def offered(page):
    buttons = page.eval_on_selector_all("[data-action]", "all => all.map(e => e.dataset.action)")
    return sorted(map(int, buttons))


def press(page, target, by_keys=False):
    """By keys, only Tab and Enter are used."""
    target = page.locator(target).locator("visible=true").first
    if by_keys:
        tab_to(page, target)
        page.keyboard.press("Enter")
    else:
        target.click()
    page.wait_for_selector("body:not(.busy)")


def tab_to(page, target):
    element = target.element_handle()
    for _ in range(200):
        where = element.evaluate("e => e.compareDocumentPosition(document.activeElement)")
        if not where:
            return
        page.keyboard.press("Shift+Tab" if where & 4 else "Tab")  # 4: the focus is further on
    raise AssertionError("Tab does not reach it.")


def take(page, action, by_keys=False):
    button = f'#table [data-action="{action}"]'
    if picked := page.locator(button).evaluate("e => e.closest('[data-for]')?.dataset.for"):
        press(page, f'[data-pick="{picked}"]', by_keys)
    press(page, button, by_keys)
    assert page.inner_text("#error") == ""


def hostile_names(game):
    tables = game.cards.tables.items()
    is_single = {table: len({row.id for row in rows}) == len(rows) for table, rows in tables}
    return {f"{t}.{row.id}.name": HOSTILE for t, rows in tables if is_single[t] for row in rows}
