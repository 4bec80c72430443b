// A copy of scoring.marks.total, in whole millionths, since a tick cannot wait for the server.
// A browser test holds the two together.
const UNIT = 1e6;
const units = (marks) => Math.round(marks * UNIT);
const sum = (amounts) => amounts.reduce((total, amount) => total + amount, 0);

/** `amounts` has the marks given for each point, without sign. `exact` is the mark before rounding, and `raw` their plain sum. */
export function totalOf({ most, step, groups, points }, amounts) {
  const given = points.map((point, index) => ({ ...point, amount: units(amounts[index]) }));
  const amountsWhere = (test) => given.filter(test).map((point) => point.amount);
  const lost = sum(amountsWhere((point) => point.weight < 0));
  let earned = sum(amountsWhere((point) => point.weight >= 0 && point.group === null));
  for (const [name, needed] of Object.entries(groups)) {
    const members = amountsWhere((point) => point.weight >= 0 && point.group === name);
    earned += sum(members.sort((a, b) => b - a).slice(0, needed));
  }
  const kept = Math.max(Math.min(earned, units(most)) - lost, 0);
  const mark = kept >= units(most) ? kept : Math.min(Math.round(kept / units(step)) * units(step), units(most));
  return { mark: mark / UNIT, exact: kept / UNIT, raw: (sum(amountsWhere((point) => point.weight >= 0)) - lost) / UNIT };
}

export const tidy = (marks) => units(marks) / UNIT;
