/** A window that is not on screen paints nothing, and is not waited for long. */
export const nextPaint = () =>
  new Promise((done) => {
    requestAnimationFrame(() => setTimeout(done));
    setTimeout(done, 1000);
  });
