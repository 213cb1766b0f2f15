{
  const table = document.getElementById("every-card"), search = document.getElementById("search");
  const rows = [...table.tBodies[0].rows], heads = [...table.tHead.rows[0].cells];
  const filters = [...document.querySelectorAll("[data-filter]")];

  function filter() {
    const words = search.value.toLowerCase().split(/\s+/);
    for (const row of rows) {
      const isChosen = filters.every(({value, dataset}) => !value || row.dataset[dataset.filter] == value);
      row.hidden = !isChosen || !words.every((word) => (/^\d+$/.test(word) ? row.dataset.words.split(/\W+/) : row.dataset.words).includes(word));
    }
    // Each kind of card has columns of its own, which show once it is the only kind.
    const shown = rows.filter((row) => !row.hidden), isOneKind = new Set(shown.map((row) => row.dataset.kind)).size == 1;
    heads.forEach((head, column) => {
      const filled = shown.filter((row) => row.cells[column].dataset.value).length;
      head.hidden = head.matches(".more") && !(isOneKind ? filled : filled && filled == shown.length);
      for (const row of rows) row.cells[column].hidden = head.hidden;
    });
    document.getElementById("found").textContent = `${shown.length} shown`;
  }

  function sort(head, column) {
    const sign = (head.ariaSort ? head.ariaSort == "descending" : !column) ? 1 : -1;
    const value = (row) => row.cells[column].dataset.value;
    const compare = (one, other) => (column && one - other) || one.localeCompare(other, undefined, {numeric: true});
    for (const each of heads) each.ariaSort = each != head ? null : sign > 0 ? "ascending" : "descending";
    rows.sort((one, other) => !value(one) - !value(other) || sign * compare(value(one), value(other)));
    table.tBodies[0].append(...rows);
  }

  heads.forEach((head, column) => head.firstChild.onclick = () => sort(head, column));
  for (const control of [search, ...filters]) control.oninput = filter;
  filter();
}
