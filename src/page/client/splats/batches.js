/** The text of each batch of splats, as soon as the browser has read that far into the page. */
export async function* batchesInPage() {
  for (let index = 0; ; ) {
    const isWhole = document.readyState !== "loading";
    const batch = document.querySelectorAll('script[type="text/x-splats"]')[index];
    if (batch && (isWhole || batch.nextSibling)) {
      ++index;
      yield batch.textContent || "";
    } else if (isWhole) {
      return;
    } else {
      await new Promise((resolve) => setTimeout(resolve, 15));
    }
  }
}
