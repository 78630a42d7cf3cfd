// A weld model's errors on rows that it did not train on.
import { h } from '../lib/dom.js';
import { count, decimalsFor, fixed, percent, plain, significant, titled } from '../lib/format.js';
import { chart, extent, legend } from '../parts/chart.js';
import { bar, card, columns, numeric, stack, stretched, table, tile, tiles } from '../parts/layout.js';
import { empty, warnings } from '../parts/notices.js';
import { notice } from '../parts/refusal.js';

function headline({ held_out: errors, held_out_rows: heldOut, rows, settings }, unit) {
  return tiles(
    tile('RMSE', significant(errors.rmse), unit, `on ${count(heldOut ?? rows, 'held-out row')}`),
    tile('R²', fixed(errors.r2, 3), '', '1 is perfect, 0 is guessing the mean'),
    tile('Mean relative error', significant(errors.mean_relative_error_percent, 2), '%', `worst ${significant(errors.worst_relative_error_percent, 2)} %`),
    tile('Training rows', rows.toLocaleString('en'), '', settings && count(settings, 'distinct setting')));
}

function scatterCard({ points }, { name, unit }) {
  if (points.length === 0) return card('Predicted against measured', null, empty('No rows could be held out'));
  const sorted = [...points].sort((a, b) => a.measured - b.measured);
  const range = extent(points.flatMap(point => [point.measured, point.predicted]), 0.04);
  const xs = [range[0], ...sorted.map(point => point.measured), range[1]];
  return card('Predicted against measured', legend(['Held-out row', 'dots', 'accent'], ['Perfect', 'dashes', 'muted']),
    chart(`Predicted against measured ${name}, for ${count(points.length, 'held-out row')}`, {
      x: { label: titled(`Measured ${name}`, unit), values: xs, range },
      y: { label: titled(`Predicted ${name}`, unit), range },
      series: [
        { kind: 'dots', colour: 'accent-dots', size: 0.42, values: [null, ...sorted.map(point => point.predicted), null] },
        { kind: 'dashes', colour: 'muted', values: xs },
      ],
    }));
}

function baselinesCard({ held_out: own, baselines }, unit) {
  const all = [['This model', own], ['Plain ELM', baselines.elm], ['Straight line', baselines.line], ['The mean', baselines.mean]];
  const largest = Math.max(...all.map(([, errors]) => errors.rmse));
  const decimals = decimalsFor(own.rmse, 3);
  return card('Errors beside the baselines', 'Same held-out rows; shorter is better', table(
    ['', stretched(), numeric(titled('RMSE', unit)), numeric(titled('MAE', unit)), numeric('R²')],
    all.map(([name, errors], i) => [
      i === 0 ? h('strong', null, name) : name, bar(errors.rmse, largest, i === 0 ? '' : 'quiet'),
      fixed(errors.rmse, decimals), fixed(errors.mae, decimals), fixed(errors.r2, 3),
    ])));
}

function searchCard({ curve = [], curve_measure: measure }) {
  if (curve.length < 2) return card('The search', null, h('p', { class: 'note' }, 'This version was fitted without a search.'));
  const picture = chart(`The search's best ${measure}, from ${significant(curve[0], 4)} to ${significant(curve.at(-1), 4)}`, {
    x: { label: 'Step', values: curve.map((_, i) => i), whole: true },
    // At least 2 % of the value, so that a search that gained nothing looks flat.
    y: { space: 2, range: extent([...curve, curve[0] - 0.02 * Math.abs(curve[0])]) },
    series: [{ colour: 'accent', values: curve }],
    describe: i => [`Step ${i}`, significant(curve[i], 5)],
  });
  picture.classList.add('short');
  return card('The search', `Best ${measure ?? 'error'} so far`, picture);
}

function importanceCard({ importance }) {
  const largest = Math.max(...importance.map(input => input.share));
  return card('Input importance', 'By the error that each saves', table(['Input', stretched(), numeric('Share')],
    importance.map(({ input, share }) => [input, bar(share, largest), percent(share, 0)])));
}

function slipsCard({ slips, slip_count: total }) {
  const rows = slips.map(slip => [slip.row ?? slip.weld_id, slip.column, plain(slip.value), significant(slip.expected)]);
  return card('Likely slips', `${count(total, 'row')} left out, since the others contradict them`,
    table(['Row', stretched('Column'), numeric('Written'), numeric('Expected')], rows));
}

export function weldEvaluation(outcome, evaluation) {
  const { unit } = outcome;
  return [
    evaluation.status !== 'ok' && notice('warn', evaluation.summary),
    warnings(outcome.warnings),
    headline(evaluation, unit),
    columns('thirds', scatterCard(evaluation, outcome), stack(baselinesCard(evaluation, unit), searchCard(evaluation)), importanceCard(evaluation)),
    evaluation.slips?.length > 0 && slipsCard(evaluation),
  ];
}
