#include "param/schema.h"

#include "param/animation.h"
#include "param/numbers.h"

static cJSON *of_type(const char *type) {
    cJSON *node = cJSON_CreateObject();
    cJSON_AddStringToObject(node, "type", type);
    return node;
}

static cJSON *reference(const char *name) {
    Text pointer = {0};
    text_format(&pointer, "#/$defs/%s", name);
    cJSON *node = cJSON_CreateObject();
    cJSON_AddStringToObject(node, "$ref", pointer.data);
    text_finish(&pointer);
    return node;
}

static cJSON *array_of(cJSON *items, double least, double most) {
    cJSON *node = of_type("array");
    cJSON_AddItemToObject(node, "items", items);
    if (least > 0)
        cJSON_AddNumberToObject(node, "minItems", least);
    if (most > 0 && isfinite(most))
        cJSON_AddNumberToObject(node, "maxItems", most);
    return node;
}

static cJSON *number_of(const Param *param) {
    bool is_whole = param->type == PARAM_INT || (param->flags & PARAM_WHOLE);
    cJSON *node = of_type(is_whole ? "integer" : "number");
    if (numbers_are_bounded(param) && isfinite(param->min))
        cJSON_AddNumberToObject(
            node, param->flags & PARAM_ABOVE_MIN ? "exclusiveMinimum" : "minimum", param->min);
    if (numbers_are_bounded(param) && isfinite(param->max))
        cJSON_AddNumberToObject(node, "maximum", param->max);
    return node;
}

static void add_numeric_forms(cJSON *forms, const Param *param) {
    double width = (double)numbers_width(param);
    if (param->type == PARAM_RANGE || (param->flags & PARAM_SPREAD) || width == 1)
        cJSON_AddItemToArray(forms, number_of(param));
    if (param->type == PARAM_COLOR)
        cJSON_AddItemToArray(forms, reference("color"));
    else if (width > 1)
        cJSON_AddItemToArray(forms, array_of(number_of(param), width, width));
}

static cJSON *choice_of(const char *const *choices) {
    cJSON *node = cJSON_CreateObject();
    cJSON *list = cJSON_AddArrayToObject(node, "enum");
    for (; *choices; choices++)
        cJSON_AddItemToArray(list, cJSON_CreateString(*choices));
    return node;
}

// {"anyOf": [each way to write the value]}
static cJSON *forms_of(cJSON *schema, const Param *param) {
    cJSON *node = cJSON_CreateObject();
    cJSON *forms = cJSON_AddArrayToObject(node, "anyOf");
    if (param->table)
        schema_define(schema, param->table);
    if (param->schema)
        cJSON_AddItemToArray(forms, cJSON_Parse(param->schema));
    else if (param->table)
        cJSON_AddItemToArray(forms, reference(param->table->name));
    else if (param->type == PARAM_LIST)
        cJSON_AddItemToArray(forms,
                             array_of(forms_of(schema, param->item), param->min, param->max));
    else if (param->type == PARAM_CHOICE)
        cJSON_AddItemToArray(forms, choice_of(param->choices));
    else if (param->type == PARAM_SWITCH)
        cJSON_AddItemToArray(forms, of_type("boolean"));
    else if (param->type == PARAM_TEXT || param->type == PARAM_PATH)
        cJSON_AddItemToArray(forms, of_type("string"));
    else
        add_numeric_forms(forms, param);
    if (param->flags & PARAM_ANIMATED)
        cJSON_AddItemToArray(forms, reference(animation_table.name));
    return node;
}

static cJSON *property_of(cJSON *schema, const Param *param) {
    cJSON *node = forms_of(schema, param);
    if (!(param->flags & PARAM_REQUIRED))
        cJSON_AddItemToArray(cJSON_GetObjectItem(node, "anyOf"), of_type("null"));
    cJSON_AddStringToObject(node, "description", param->doc);
    if (param->fallback)
        cJSON_AddItemToObject(node, "default", cJSON_Parse(param->fallback));
    if (param->unit)
        cJSON_AddStringToObject(node, "x-unit", param->unit);
    return node;
}

static void describe_table(cJSON *schema, const ParamTable *table, cJSON *node) {
    cJSON_AddStringToObject(node, "description", table->doc);
    cJSON_AddStringToObject(node, "type", "object");
    cJSON *properties = cJSON_AddObjectToObject(node, "properties");
    cJSON *required = cJSON_AddArrayToObject(node, "required");
    cJSON_AddFalseToObject(node, "additionalProperties");
    for (const ParamTable *part = table; part; part = part->base) {
        for (const Param *param = part->params; param->key; param++) {
            cJSON *property = property_of(schema, param);
            if (part != table)
                cJSON_AddStringToObject(property, "x-shared", part->name);
            cJSON_AddItemToObject(properties, param->key, property);
            if (param->flags & PARAM_REQUIRED)
                cJSON_AddItemToArray(required, cJSON_CreateString(param->key));
        }
    }
}

void schema_define(cJSON *schema, const ParamTable *table) {
    cJSON *definitions = cJSON_GetObjectItem(schema, "$defs");
    if (!cJSON_HasObjectItem(definitions, table->name))
        describe_table(schema, table, cJSON_AddObjectToObject(definitions, table->name));
}

cJSON *schema_create(const ParamTable *root) {
    cJSON *schema = cJSON_CreateObject();
    cJSON_AddStringToObject(schema, "$schema", "https://json-schema.org/draft/2020-12/schema");
    cJSON_AddStringToObject(schema, "title", root->name);
    cJSON *definitions = cJSON_AddObjectToObject(schema, "$defs");
    describe_table(schema, root, schema);
    schema_define(schema, &animation_table);
    cJSON_AddItemToObject(
        definitions, "color",
        cJSON_Parse("{\"anyOf\": [{\"type\": \"string\", \"pattern\": "
                    "\"^(#([0-9a-fA-F]{3,4}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})|[a-zA-Z]+)$\"}, "
                    "{\"type\": \"array\", \"minItems\": 3, \"maxItems\": 4, \"items\": "
                    "{\"type\": \"number\", \"minimum\": 0, \"maximum\": 1}}]}"));
    return schema;
}
