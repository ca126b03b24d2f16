// Putting the service's values into words.

/** "PLACE_DIE" becomes "place die". */
export const spoken = (word) => word.toLowerCase().replaceAll("_", " ");

export const capitalised = (text) => text[0].toUpperCase() + text.slice(1);

export const counted = (count, one, many = `${one}s`) => `${count} ${count === 1 ? one : many}`;

export const dice = (count) => counted(count, "die", "dice");

export const successes = (count) => counted(count, "success", "successes");

export const listed = (items) => new Intl.ListFormat("en-GB").format(items.map(String));

/** Only a certainty is 0% or 100%. */
export function percent(chance) {
  if (chance > 0 && chance < 0.005) return "<1%";
  if (chance < 1 && chance >= 0.995) return ">99%";
  return `${Math.round(chance * 100)}%`;
}

export const gearEffect = ({ effect, rating }) => `${spoken(effect)} ${rating}`;
