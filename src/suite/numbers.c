#include "suite/numbers.h"

#include "base/markup.h"
#include "layers/passes.h"

#include <float.h>
#include <stdlib.h>

const char *numbers_type_name(const Numbers *numbers, Arena *arena) {
    static const char *const scalars[] = {"", "float", "int", "bool", "uint"};
    static const char *const prefixes[] = {"", "", "i", "b", "u"};
    if (numbers->columns == 1)
        return numbers->rows == 1
                   ? scalars[numbers->kind]
                   : arena_format(arena, "%svec%zu", prefixes[numbers->kind], numbers->rows);
    return numbers->columns == numbers->rows
               ? arena_format(arena, "mat%zu", numbers->rows)
               : arena_format(arena, "mat%zux%zu", numbers->columns, numbers->rows);
}

static const char *spell(double number, NumberKind kind, bool is_float, Arena *arena) {
    if (isnan(number))
        return "nan";
    if (kind == NUMBER_BOOL && (number == 0 || number == 1))
        return number != 0 ? "true" : "false";
    if (!is_float || (number == floor(number) && fabs(number) < 1e9))
        return arena_format(arena, "%.15g", number);
    const char *text = NULL;
    for (int digits = 1; digits <= FLT_DECIMAL_DIG && !(text && strtof(text, NULL) == number);
         digits++)
        text = arena_format(arena, "%.*g", digits, number);
    return text;
}

const char *numbers_spell(const Numbers *numbers, size_t index, Arena *arena) {
    return spell(numbers->items[index], numbers->kind, numbers->kind == NUMBER_FLOAT, arena);
}

// shaders/expect/prelude.glsl lays the row out.
static bool decode_row(const float *row, Numbers *numbers) {
    const float *shape = row + (size_t)MOST_COMPONENTS * 4;
    for (int i = 0; i < 3; i++) {
        if (!(shape[i] >= 1 && shape[i] <= 4))
            return false;
    }
    *numbers = (Numbers){(NumberKind)shape[0], (size_t)shape[1], (size_t)shape[2], {0}};
    for (size_t i = 0; i < numbers->columns * numbers->rows; i++)
        numbers->items[i] =
            numbers->kind == NUMBER_FLOAT ? row[i * 4] : row[i * 4] + 65536.0 * row[i * 4 + 1];
    return true;
}

const Numbers *numbers_evaluate(Renderer *renderer, Arena *arena, Diag *diag) {
    const Job *job = renderer_job(renderer);
    const Expectations *expectations = &job->test.expect;
    Floats picture;
    if (!renderer_read_floats(renderer, job_frame_time(job, 0), (FloatSource){0}, &picture, diag))
        return NULL;
    Numbers *values = ARENA_NEW(arena, Numbers, expectations->count);
    bool ok = true;
    for (size_t i = 0; i < expectations->count; i++) {
        if (!decode_row(floats_at(&picture, 0, (int)i), &values[i]))
            ok = field_error(diag, expectations->items[i].field,
                             "the expression gives no value: it discards, or the driver cut the "
                             "loops short, as llvmpipe does after 65,535 rounds in all");
    }
    floats_finish(&picture);
    return ok ? values : NULL;
}

static bool is_close(double want, double got, double within, NumberKind kind) {
    if (!isfinite(want) || !isfinite(got))
        return isnan(want) ? isnan(got) : want == got;
    if (within == WITHIN_BY_DEFAULT)
        within = kind != NUMBER_FLOAT ? 0 : want == 0 ? 1e-6 : 1e-5 * fabs(want);
    // No float is 0.1, but one is nearest to it.
    return fabs(want - got) <= within ||
           (kind == NUMBER_FLOAT && fabs(want) <= FLT_MAX && (float)want == got);
}

static bool has_shape(const Expected *want, const Numbers *got) {
    return want->count == got->columns * got->rows &&
           (!want->columns || want->columns == got->columns);
}

static bool matches(const Expected *want, const Numbers *got, double within) {
    bool ok = has_shape(want, got);
    for (size_t i = 0; ok && i < want->count; i++)
        ok = is_close(want->numbers[i], got->items[i], within, got->kind);
    return ok;
}

static const char *spell_list(const double *items, size_t count, NumberKind kind, bool is_float,
                              Arena *arena) {
    Text text = {0};
    for (size_t i = 0; i < count; i++)
        text_format(&text, "%s%s", i ? ", " : "", spell(items[i], kind, is_float, arena));
    const char *list = text_move(&text, arena);
    return count > 1 ? arena_format(arena, "(%s)", list) : list;
}

static Finding *report(FrameCheck *check, const char *kind, Field field, const char *subject,
                       const Expected *want, const Numbers *got, double within) {
    Verdict *verdict = check->verdict;
    Arena *arena = &verdict->arena;
    Place place = value_place(field.value);
    place.path = arena_string(arena, place.path);
    size_t count = got->columns * got->rows;
    const char *shape = arena_format(arena, ", which is no %s", numbers_type_name(got, arena));
    const char *margin = within > 0 ? arena_format(arena, " within %g", within) : "";
    Finding *finding = verdict_add(
        verdict, &verdict->problems, kind, "%s: %s is %s%s; expected %s%s",
        place.line ? arena_format(arena, "%s:%d:%d", place.path, place.line, place.column)
                   : place.path,
        subject, count > 1 ? numbers_type_name(got, arena) : "",
        spell_list(got->items, count, got->kind, got->kind == NUMBER_FLOAT, arena),
        spell_list(want->numbers, want->count, got->kind, false, arena),
        has_shape(want, got) ? margin : shape);
    finding->place = place;
    check->failed_probes++;
    return finding;
}

bool numbers_check_expectations(FrameCheck *check, RenderContext *render_context) {
    Verdict *verdict = check->verdict;
    const Job *job = check->goldens.job;
    Renderer *renderer = renderer_create(render_context, job, 16, &verdict->diag);
    const Numbers *values =
        renderer ? numbers_evaluate(renderer, &verdict->arena, &verdict->diag) : NULL;
    renderer_destroy(renderer);
    for (size_t i = 0; values && i < job->test.expect.count; i++) {
        const Expectation *wanted = &job->test.expect.items[i];
        if (!matches(&wanted->equals, &values[i], wanted->within))
            report(check, "expect", wanted->field, markup_one_line(&verdict->arena, wanted->expr),
                   &wanted->equals, &values[i], wanted->within);
    }
    return values != NULL;
}

// The job is loaded again for this, at its own size, and with the shader's result left as it is.
static bool read_floats(const FrameCheck *check, RenderContext *render_context, const Probe *probe,
                        Floats *floats) {
    Verdict *verdict = check->verdict;
    const Job *job = check->goldens.job;
    FloatSource source = {.layer = probe->layer, .pass = probe->pass, .output = probe->output};
    source.is_layers_own = !probe->pass && (probe->output || job->is_lone_shader);
    JobFile file = *verdict->job->source->file;
    JobOptions options = *file.options;
    file.options = &options;
    options.scale = 0;
    options.overrides.capacity = options.overrides.count;
    Diag faults = {0};
    if (source.is_layers_own && probe->output)
        *LIST_PUSH(&faults.arena, &options.overrides) = (Override){
            arena_format(&faults.arena, "%s.output", job->layers.items[probe->layer]->field.path),
            probe->output, arena_format(&faults.arena, "%s: %s", job->path, probe->field.path)};
    Job *varied = job_create_varied(&file, verdict->job->case_index,
                                    source.is_layers_own ? VARIATION_RAW : VARIATION_NONE, &faults);
    Renderer *renderer = varied ? renderer_create(render_context, varied, 16, &faults) : NULL;
    bool ok = renderer && renderer_read_floats(renderer, job_frame_time(job, (size_t)probe->frame),
                                               source, floats, &faults);
    if (!ok)
        diag_merge(&verdict->diag, &faults);
    renderer_destroy(renderer);
    job_destroy(varied);
    diag_finish(&faults);
    return ok;
}

static bool check_probe(FrameCheck *check, const Probe *probe, const Floats *floats) {
    Verdict *verdict = check->verdict;
    Arena *arena = &verdict->arena;
    if (probe->at[0] >= floats->width || probe->at[1] >= floats->height)
        return field_error(&verdict->diag, probe->field, "(%d, %d) is outside the %d x %d pass",
                           probe->at[0], probe->at[1], floats->width, floats->height);
    Numbers got = {NUMBER_FLOAT, 1, probe->value.count, {0}};
    for (size_t i = 0; i < got.rows; i++)
        got.items[i] = floats_at(floats, probe->at[0], probe->at[1])[i];
    if (matches(&probe->value, &got, probe->within))
        return true;
    const char *subject = arena_format(
        arena, "in frame %d, the value at (%d, %d)%s%s", probe->frame, probe->at[0], probe->at[1],
        probe->output ? arena_format(arena, " of the output \"%s\"", probe->output) : "",
        probe->pass ? arena_format(arena, " of the pass \"%s\"", probe->pass) : "");
    Finding *finding =
        report(check, "probe", probe->field, subject, &probe->value, &got, probe->within);
    if (!probe->pass)
        finding->at = frame_check_probe_pixel(check, probe);
    return true;
}

static bool is_same_name(const char *a, const char *b) {
    return a == b || string_equals(a, b);
}

bool numbers_check_probes(FrameCheck *check, RenderContext *render_context) {
    const TestSettings *test = &check->goldens.job->test;
    Floats floats = {0};
    const Probe *last = NULL;
    bool ok = true;
    for (size_t i = 0; ok && i < test->probes.count; i++) {
        const Probe *probe = &test->probes.items[i];
        if (!probe->value.count)
            continue;
        if (!last || last->frame != probe->frame || !is_same_name(last->pass, probe->pass) ||
            !is_same_name(last->output, probe->output)) {
            floats_finish(&floats);
            ok = read_floats(check, render_context, probe, &floats);
        }
        last = probe;
        ok = ok && check_probe(check, probe, &floats);
    }
    floats_finish(&floats);
    return ok;
}
