// Sends the reader on from an anchor that has a redirect.

(() => {
  function follow() {
    const link = docsbuild.targetOf(location.hash)?.closest(".moved-anchor")?.querySelector("a");
    if (link) location.replace(link.href);
  }

  document.addEventListener("DOMContentLoaded", follow);
  addEventListener("hashchange", follow);
})();
