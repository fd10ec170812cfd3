const filters = document.getElementById("filters");
const cards = [...document.querySelectorAll("article")];

filters?.addEventListener("submit", (event) => event.preventDefault());
filters?.addEventListener("input", () => {
  const { status, words, dots } = filters.elements;
  const wanted = words.value.toLowerCase().split(/\s+/).filter(Boolean);
  for (const card of cards) {
    const text = wanted.length ? card.textContent.toLowerCase() : "";
    const otherStatus = status.value !== "" && card.dataset.status !== status.value;
    card.hidden = otherStatus || !wanted.every((word) => text.includes(word));
  }
  document.getElementById("none").hidden = cards.some((card) => !card.hidden);
  document.body.classList.toggle("no-dots", !dots.checked);
});

// Pointing at a value lights its dot, and the other way round.
document.addEventListener("pointerover", ({ target }) => {
  for (const lit of document.querySelectorAll(".lit")) lit.classList.remove("lit");
  const mark = target.closest("[data-point]");
  if (!mark) return;
  const card = mark.closest("article");
  for (const twin of card.querySelectorAll(`[data-point="${mark.dataset.point}"]`)) twin.classList.add("lit");
  if (mark.matches("path")) {
    const list = card.querySelector(".scroll");
    list.scrollTop = card.querySelector("td.lit").offsetTop - list.clientHeight / 2;
  }
});
