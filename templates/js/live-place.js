// For the preview: carries the chosen tabs, the open dropdowns and the text being read over a save.

/* exported livePlace */
const livePlace = (() => {
  /**
   * Its elements are those of the page as the server sent it.
   * @typedef {object} Place
   * @property {Element[]} blocks
   * @property {Set<Element>} open The open dropdowns and the panels of the chosen tabs.
   * @property {{block: Element, box: DOMRect}[]} inView From the top.
   * @property {{block: Element, box: DOMRect}[]} above From the view upwards.
   * @property {number} top
   */

  const TEXT_BLOCKS = "h1, h2, h3, h4, h5, h6, p, li, dt, dd, tr, pre, summary, img, .tabs > label";
  const { shown } = livePage;

  function sentBlocks() {
    const page = livePage.sent();
    return [...(page.querySelector("article") ?? page.body).querySelectorAll(`${TEXT_BLOCKS}, details, .tabs`)];
  }

  /** @param {Element} set */
  const panelsOf = (set) => [...set.querySelectorAll(":scope > input + label + .tab")];

  /** @param {Element} panel */
  const buttonOf = (panel) => /** @type {HTMLInputElement} */ (panel.previousElementSibling?.previousElementSibling);

  /** @returns {Place} */
  function take() {
    const blocks = sentBlocks();
    /** @type {Place} */
    const place = { blocks, open: new Set(), inView: [], above: [], top: scrollY };
    const viewTop = document.querySelector(".topbar")?.getBoundingClientRect().bottom ?? 0;
    for (const block of blocks) {
      if (block.matches("details")) {
        if (shown(block).hasAttribute("open")) place.open.add(block);
      } else if (block.matches(".tabs")) {
        panelsOf(block).filter((panel) => shown(buttonOf(panel)).checked).forEach((panel) => place.open.add(panel));
      } else if (!block.querySelector(TEXT_BLOCKS) && shown(block).checkVisibility()) {
        const box = shown(block).getBoundingClientRect();
        if (box.bottom <= viewTop) place.above.push({ block, box });
        else if (box.top < innerHeight) place.inView.push({ block, box });
      }
    }
    place.above.reverse();
    return place;
  }

  /**
   * The reader's choice stands, unless it is gone or the save has selected another tab.
   * @param {Element} set
   * @param {Element | undefined} old
   * @param {Place} place
   */
  function tabToShow(set, old, place) {
    const panels = panelsOf(set);
    const pairs = livePairs.pair(old ? panelsOf(old) : [], panels);
    const selected = panels.find((panel) => buttonOf(panel).defaultChecked);
    const before = selected && pairs.get(selected);
    const isNewlySelected = selected !== panels[0] && !(before && buttonOf(before).defaultChecked);
    const chosen = [...pairs].find(([, panel]) => place.open.has(panel))?.[0];
    return isNewlySelected ? selected : chosen ?? selected;
  }

  /**
   * Whether a long block, such as a listing, was changed in the part that has scrolled out of view.
   * @param {Element} old
   * @param {Element} now
   * @param {DOMRect} box Of the old one.
   */
  function isChangedAboveView(old, now, box) {
    const [before, after] = [old.textContent ?? "", now.textContent ?? ""];
    const separator = old.matches("pre") ? "\n" : " ";
    const [oldParts, newParts] = [before.split(separator), after.split(separator)];
    const firstChange = oldParts.findIndex((part, at) => part !== newParts[at]);
    return firstChange >= 0 && box.top + (box.height * firstChange) / oldParts.length < 0;
  }

  /**
   * @param {Place} place
   * @param {Map<Element, Element>} successors
   * @returns {boolean} Whether any of the text that was in view is left.
   */
  function scrollBack(place, successors) {
    const isLeft = (/** @type {{block: Element}} */ { block }) => {
      const now = successors.get(block);
      return now !== undefined && shown(now).checkVisibility();
    };
    const inView = place.inView.find(isLeft);
    const anchor = inView ?? place.above.find(isLeft);
    const now = anchor && successors.get(anchor.block);
    if (anchor && now && place.top > 0) {
      const edge = isChangedAboveView(anchor.block, now, anchor.box) ? "bottom" : "top";
      scrollBy({ top: shown(now).getBoundingClientRect()[edge] - anchor.box[edge], behavior: "instant" });
    } else {
      scrollTo({ top: place.top, behavior: "instant" });
    }
    return inView !== undefined;
  }

  /**
   * A place whose text is gone, as when a file is empty for a moment. It holds if the text is back before the reader moves.
   * @type {{place: Place, top: number} | null}
   */
  let lost = null;
  document.addEventListener("click", () => (lost = null));

  /**
   * Shows `page`, and puts the reader where they were.
   * @param {Document} page
   */
  function keepWhileShowing(page) {
    const earlier = lost?.top === scrollY ? lost.place : null;
    let place = take();
    livePage.show(page);
    const blocks = sentBlocks();
    let pairs = livePairs.pair(place.blocks, blocks);
    if (earlier) {
      const earlierPairs = livePairs.pair(earlier.blocks, blocks);
      if (earlierPairs.size > pairs.size || place.blocks.length === 0) [place, pairs] = [earlier, earlierPairs];
    }
    const chosenAgain = [];
    for (const block of blocks) {
      const old = pairs.get(block);
      if (block.matches("details")) {
        const isSetBySave = !old || old.hasAttribute("open") !== block.hasAttribute("open");
        shown(block).toggleAttribute("open", isSetBySave ? block.hasAttribute("open") : place.open.has(old));
      } else if (block.matches(".tabs")) {
        const panel = tabToShow(block, old, place);
        if (!panel) continue;
        shown(buttonOf(panel)).checked = true;
        if (old) chosenAgain.push(shown(buttonOf(panel)));
      }
    }
    document.dispatchEvent(new Event("docsbuild:update"));
    // The theme has just chosen among synchronised tabs, which is right only for new sets.
    for (const button of chosenAgain) button.checked = true;
    const isFound = scrollBack(place, new Map([...pairs].map(([now, old]) => [old, now])));
    lost = isFound || place.inView.length === 0 ? null : { place, top: scrollY };
  }

  return { keepWhileShowing };
})();
