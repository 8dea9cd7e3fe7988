"use strict";

// Sorting: numbers by size, then text in natural order. Blanks, NaN and diverged runs stay last.
const natural = new Intl.Collator(undefined, { numeric: true });

function sortKeyOf(cell) {
    const value = cell.dataset.value?.replace("inf", "Infinity");
    const number = value === undefined ? undefined : Number(value);
    let tier = number === undefined ? 1 : 0;
    if ("last" in cell.dataset) tier = 2;
    if (Number.isNaN(number) || cell.textContent === "") tier = 3;
    return { tier, number, text: cell.textContent };
}

function sortBy(heading) {
    const table = heading.closest("table");
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of table.tHead.rows[0].cells) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const rows = [...table.tBodies[0].rows].map((row) => ({ row, ...sortKeyOf(row.cells[heading.cellIndex]) }));
    const compare = (a, b) => (a.number === undefined ? natural.compare(a.text, b.text) : a.number - b.number);
    rows.sort((a, b) => a.tier - b.tier || sign * compare(a, b) || 0);
    table.tBodies[0].append(...rows.map(({ row }) => row));
}

for (const heading of document.querySelectorAll(".sortable th")) heading.addEventListener("click", () => sortBy(heading));

// Values on hover.
const mostRows = 8;
const readout = Object.assign(document.createElement("div"), { id: "readout", hidden: true });
document.body.append(readout);

function unitOf([low, high, isLog], value) {
    const warp = isLog ? Math.log10 : (x) => x / 2;
    return (warp(value) - warp(low)) / (warp(high) - warp(low));
}

function hitOn(chart, curve, pointer) {
    const [left, top, width, height] = chart.area;
    let best;
    curve.x.forEach((x, index) => {
        const across = left + width * unitOf(chart.x, x);
        const down = top + height * (1 - unitOf(curve.right ? chart.right : chart.y, curve.y[index]));
        // Among points that are as near in x, the one that is nearest in y.
        const miss = Math.max(Math.abs(across - pointer.x), 2) + Math.abs(down - pointer.y) / height;
        const distance = Math.hypot(across - pointer.x, down - pointer.y);
        if (!best || miss < best.miss) best = { curve, index, across, down, miss, distance };
    });
    return best;
}

function rowOf(hit, nearest) {
    const { curve, index } = hit;
    const swatch = document.createElement("i");
    swatch.style.background = curve.color;
    const place = curve.x[index] === nearest.curve.x[nearest.index] ? "" : ` at ${curve.x[index]}`;
    const row = Object.assign(document.createElement("div"), { className: hit === nearest ? "best" : "" });
    row.append(swatch, `${curve.label}: ${curve.y[index]}${curve.details[index] ?? ""}${place}`);
    return row;
}

function showValues(svg, dot, chart, event) {
    const pointer = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
    const hits = chart.curves.map((curve) => hitOn(chart, curve, pointer)).filter(Boolean);
    hits.sort((a, b) => a.distance - b.distance);
    if (hits.length === 0) return;
    const nearest = hits[0];
    const more = hits.length > mostRows ? ` (${hits.length - mostRows} more curves)` : "";
    const shown = hits.slice(0, mostRows).sort((a, b) => a.down - b.down);
    readout.replaceChildren(`${chart.xTitle} ${nearest.curve.x[nearest.index]}${more}`, ...shown.map((hit) => rowOf(hit, nearest)));
    readout.hidden = false;
    const beside = (at, size, room) => `${at + size + 24 < room ? at + 16 : Math.max(0, at - size - 16)}px`;
    readout.style.left = beside(event.clientX, readout.offsetWidth, innerWidth);
    readout.style.top = beside(event.clientY, readout.offsetHeight, innerHeight);
    const look = { cx: nearest.across, cy: nearest.down, r: 3.5, fill: nearest.curve.color, stroke: "#fff" };
    for (const [name, value] of Object.entries(look)) dot.setAttribute(name, value);
    svg.append(dot);
}

for (const figure of document.querySelectorAll("figure")) {
    const svg = figure.querySelector("svg");
    const dot = document.createElementNS(svg.namespaceURI, "circle");
    let chart;
    svg.addEventListener("mousemove", (event) => {
        chart ??= JSON.parse(figure.querySelector("script").textContent);
        showValues(svg, dot, chart, event);
    });
    svg.addEventListener("mouseleave", () => {
        readout.hidden = true;
        dot.remove();
    });
}
