// The source of sigmaconv, which the page carries since its licence promises it to every user.

$("#source").onclick = async () => {
  const href = URL.createObjectURL(new Blob([await unpack("source.zip")], { type: "application/zip" }));
  make("a", { href, download: $("#source").value }).click();
  setTimeout(URL.revokeObjectURL, KEPT_FOR_MS, href);
};
