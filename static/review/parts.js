// Pieces of page that the server has worded and translated.

export function part(name, text) {
  const element = document.importNode(document.getElementById("parts").content.querySelector(`[data-part="${name}"]`), true);
  if (text) element.textContent = text;
  return element;
}
