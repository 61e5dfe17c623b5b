
// A page that was opened from a disk cannot fetch a file, but it can load a script again and again.
function follow({ version, status, failed, report }) {
  const bar = document.getElementById("status");
  const [text, link] = bar.children;
  if (version !== bar.dataset.version && version !== sessionStorage.version) {
    sessionStorage.version = version; // A copy of the page stays behind, and must not reload for ever.
    location.reload();
  }
  if (text.textContent !== status) text.textContent = status;
  bar.classList.toggle("failed", failed);
  link.href = report;
  link.hidden = !report;
  bar.hidden = false;
}

(function poll() {
  const script = Object.assign(document.createElement("script"), { src: `changes.js?${Date.now()}` });
  script.onload = script.onerror = () => {
    script.remove();
    setTimeout(poll, 500);
  };
  document.head.append(script);
})();
