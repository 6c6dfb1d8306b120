// What does not fit the window: the page, a control that is cut off, or text squeezed to a few letters a line.
() => {
  const width = document.documentElement.clientWidth;
  const name = (element) => `<${element.localName}> ${(element.textContent.trim() || element.name || "").slice(0, 40)}`;
  const seen = (element) => element.checkVisibility() && !element.closest(".visually-hidden, .skip-link, svg");
  const inside = (element) => {
    const box = element.getBoundingClientRect();
    return box.left >= -1 && box.right <= width + 1;
  };
  const problems = [];
  if (document.documentElement.scrollWidth > width) {
    const outside = [...document.querySelectorAll("body *")].filter((one) => !inside(one));
    problems.push(`the page scrolls sideways: ${name(outside.at(-1) ?? document.body)}`);
  }
  for (const control of document.querySelectorAll("button, .button, .tabs a, input, select, textarea, table, progress")) {
    if (seen(control) && !control.closest("[data-scrolls]") && !inside(control)) {
      problems.push(`cut off: ${name(control)}`);
    }
  }
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const text = texts.currentNode;
    const range = new Range();
    range.selectNode(text);
    const lines = new Set([...range.getClientRects()].map((box) => Math.round(box.top))).size;
    const words = text.data.trim().split(/\s+/).length;
    if (lines > words && text.data.trim().length / lines < 8 && range.getBoundingClientRect().width < 80) {
      if (seen(text.parentElement)) problems.push(`squeezed: ${name(text.parentElement)}`);
    }
  }
  return problems.slice(0, 3);
};
