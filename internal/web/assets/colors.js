// What a colour means is the same in the charts, the replay and their keys.
import { t } from "./words.js";

export const outcomeColors = { ok: "#3d9970", stale: "#6a1b9a", wrong: "#c00000", shed: "#f0c800", failed: "#2b2b2b" };
export const outcomeNames = () => ({ ok: t("fresh"), stale: t("stale"), wrong: t("wrong"), shed: t("rejected"), failed: t("failed") });

export const dotColors = { ...outcomeColors, read: "#2f7ed8", hit: outcomeColors.ok, miss: "#e66100", write: "#008b9e", followed: "#e6007e" };
