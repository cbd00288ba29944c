// Tells a browser that is too old so. Any browser must be able to parse this, so it is ES3.

if (!(window.WebAssembly && window.DecompressionStream && window.HTMLDialogElement && "inert" in document.body)) {
  document.getElementById("too-old").removeAttribute("hidden");
}
