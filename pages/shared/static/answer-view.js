// An answer with its claims coloured, and the way back from a selection to offsets.
// The server counts code points and the browser UTF-16 units, so text is always cut as an array of code points.
import { h } from "./dom.js";

const WORST_FIRST = ["contradicted", "unsupported", "supported"];

export function answerView(answer, claims, marks, hedges) {
  const points = Array.from(answer);
  const ranges = [...claims, ...marks, ...hedges.map(([start, end]) => ({ start, end }))];
  const cuts = [...new Set([0, points.length, ...ranges.flatMap(({ start, end }) => [start, end])])].sort(
    (a, b) => a - b,
  );
  return cuts.slice(1).map((end, index) => {
    const start = cuts[index];
    const text = points.slice(start, end).join("");
    const covers = (range) => range.start <= start && end <= range.end;
    const place = claims.findIndex(covers);
    const marked = marks.filter((mark) => covers(mark) && mark.verdict !== "supported").map(({ verdict }) => verdict);
    if (place < 0 && !marked.length) {
      return hedges.some(([from, to]) => covers({ start: from, end: to }))
        ? h("span.hedge", { title: "Not a claim" }, text)
        : text;
    }
    const verdict = WORST_FIRST.find((each) => marked.includes(each)) ?? claims[place].verdict;
    return h(
      `span.claim${marked.length ? ".marked" : ""}`,
      { "data-verdict": verdict, "data-claim": place, title: verdict },
      text,
    );
  });
}

// The part of `element`'s text that is selected, without white space at its ends.
export function selectedSpan(element) {
  const root = element.getRootNode();
  const selection = root.getSelection?.() ?? document.getSelection();
  if (!selection.rangeCount) return null;
  const range = selection.getComposedRanges?.({ shadowRoots: [root] })[0] ?? selection.getRangeAt(0);
  if (range.collapsed || !element.contains(range.startContainer)) return null;
  const lengthUpTo = (node, offset) => {
    const before = document.createRange();
    before.selectNodeContents(element);
    if (element.contains(node)) before.setEnd(node, offset);
    return Array.from(before.toString()).length;
  };
  const points = Array.from(element.textContent);
  let [start, end] = [
    lengthUpTo(range.startContainer, range.startOffset),
    lengthUpTo(range.endContainer, range.endOffset),
  ];
  while (start < end && !points[start].trim()) start += 1;
  while (start < end && !points[end - 1].trim()) end -= 1;
  return start < end ? { start, end, quote: points.slice(start, end).join("") } : null;
}

// Where a quotation from a chunk's raw text is on screen: its words, or its row if the text was drawn as a table.
export function evidenceRange(body, quote) {
  const range = document.createRange();
  const squeezed = (text) => text.replace(/\s+/g, "");
  const nodes = [];
  for (const walker = document.createTreeWalker(body, NodeFilter.SHOW_TEXT); walker.nextNode();)
    nodes.push(walker.currentNode);
  const at = quote
    ? nodes
        .map(({ data }) => data)
        .join("")
        .indexOf(quote)
    : -1;
  if (at >= 0) {
    let seen = 0;
    for (const node of nodes) {
      if (seen <= at && at < seen + node.length) range.setStart(node, at - seen);
      if (seen < at + quote.length && at + quote.length <= seen + node.length)
        range.setEnd(node, at + quote.length - seen);
      seen += node.length;
    }
    return range;
  }
  const cells = squeezed(quote.replace(/<[^<>]*>|\|/g, ""))
    .replaceAll("&amp;", "&")
    .replaceAll("&nbsp;", "");
  const row = cells && [...body.querySelectorAll("tr")].find((each) => squeezed(each.textContent) === cells);
  if (!row) return null;
  range.selectNodeContents(row);
  return range;
}
