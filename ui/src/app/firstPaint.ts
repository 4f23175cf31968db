let painted: Promise<void> | undefined;

/** For work that should not hold up the editor's first frame. A window that is not on screen paints nothing. */
export const firstPaint = () =>
  (painted ??= new Promise((done) => {
    requestAnimationFrame(() => setTimeout(done));
    setTimeout(done, 1000);
  }));
