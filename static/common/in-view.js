// What the person can see. An LMS's frame may be taller than the window, and the page around it scrolled.

/** Resolves to an IntersectionObserver entry, which alone sees past a frame's edge to the top window. */
export function sightOf(element) {
  return new Promise((resolve) => {
    const observer = new IntersectionObserver(([entry]) => {
      observer.disconnect();
      resolve(entry);
    });
    observer.observe(element);
  });
}

/** Whether its beginning is on screen. */
export async function isInView(element) {
  const { isIntersecting, intersectionRect: seen, boundingClientRect: whole } = await sightOf(element);
  return isIntersecting && seen.top - whole.top < 1 && seen.height >= Math.min(whole.height - 1, 100);
}

/** Scrolls the LMS's page too. The middle of the window is clear of sticky bars, ours and the LMS's. */
export function bringIntoView(element) {
  const isTall = element.offsetHeight > Math.min(window.innerHeight, window.outerHeight) / 2;
  element.scrollIntoView({ block: isTall ? "start" : "center" });
}
