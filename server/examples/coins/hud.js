/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

addEventListener("throng-ready", () => {
  element("drop").onclick = () => throng.send("drop");
  throng.on("message", ({ kind, data }) => {
    if (kind !== "score") return;
    const score = /** @type {{carried: number, banked: number}} */ (data);
    element("carried").textContent = `${score.carried}`;
    element("banked").textContent = `${score.banked}`;
    element("hud").hidden = false;
  });
});
