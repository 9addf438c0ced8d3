#include "declare/yaml.h"

#include <yaml.h>

#include "base/map.h"
#include "base/text.h"

enum { DEEPEST = 64, MOST_NODES = 1000000, MOST_TEXT_MIB = 32 };

typedef struct {
  mj_yaml_node *node;
  size_t first_item; /* in the builder's `items` */
  mj_str anchor;
} open_node;

typedef struct {
  mj_yaml *yaml;
  size_t line;
  mj_yaml_mark end; /* of the last scalar, alias or bracket */
  size_t nodes, bytes;
  bool done;
  open_node open[DEEPEST];
  size_t depth;
  MJ_VEC(const mj_yaml_node *) items; /* of all the open nodes */
  mj_map anchors;
} builder;

static mj_status too_deep(void) {
  return MJ_FAIL(MJ_LIMIT, "nested deeper than the limit of %d levels", DEEPEST);
}

static mj_status count(builder *b, size_t nodes, size_t bytes) {
  b->nodes += nodes;
  b->bytes += bytes;
  if (b->nodes > MOST_NODES)
    return MJ_FAIL(MJ_LIMIT, "more than the limit of %d nodes, with aliases expanded", MOST_NODES);
  if (b->bytes >> 20 >= MOST_TEXT_MIB)
    return MJ_FAIL(MJ_LIMIT, "more than the limit of %d MiB of text, with aliases expanded",
                   MOST_TEXT_MIB);
  return MJ_OK;
}

static mj_status new_node(mj_yaml_node **out, builder *b, mj_yaml_kind kind) {
  MJ_TRY(count(b, 1, 0));
  *out = mj_arena_alloc(&b->yaml->arena, sizeof **out);
  if (!*out)
    return MJ_NO_MEMORY;
  **out = (mj_yaml_node){.kind = kind, .size = 1, .line = (uint32_t)b->line, .text = MJ_STR("")};
  return MJ_OK;
}

static mj_yaml_mark mark_of(yaml_mark_t mark) {
  return (mj_yaml_mark){(uint32_t)mark.line, (uint32_t)mark.column};
}

static mj_str text_of(const yaml_char_t *text) {
  return mj_str_of(text ? (const char *)text : "");
}

/* A tag such as "!keep", which may have been meant as text. Those of "!!" come spelt as URIs. */
static mj_str local_tag(const yaml_char_t *tag) {
  return tag && *tag == '!' ? text_of(tag) : MJ_STR("");
}

/* An anchor counts only once its node is whole, so no alias can make a cycle. */
static mj_status place(builder *b, const mj_yaml_node *node, mj_str anchor) {
  if (b->depth + node->depth > DEEPEST)
    return too_deep();
  if (anchor.len) {
    MJ_TRY(mj_arena_copy(&anchor, &b->yaml->arena, anchor));
    MJ_TRY(mj_map_put(&b->anchors, anchor, (void *)node));
  }
  if (b->depth)
    return MJ_PUSH(&b->items, node);
  b->yaml->root = node;
  return MJ_OK;
}

static mj_status add_scalar(builder *b, const yaml_event_t *event) {
  mj_yaml_node *node;
  MJ_TRY(new_node(&node, b, MJ_YAML_TEXT));
  node->start = mark_of(event->start_mark);
  node->end = b->end = mark_of(event->end_mark);
  mj_str value = {(const char *)event->data.scalar.value, event->data.scalar.length};
  mj_str tag = local_tag(event->data.scalar.tag);
  node->is_null =
      !event->data.scalar.tag && event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
      (!value.len || mj_str_equal(value, MJ_STR("~")) || mj_str_equal_fold(value, MJ_STR("null")));
  yaml_scalar_style_t style = event->data.scalar.style;
  node->runs_on = style == YAML_PLAIN_SCALAR_STYLE
                      ? value.len && event->end_mark.line > event->start_mark.line
                      : style >= YAML_LITERAL_SCALAR_STYLE && mj_str_has(value, '\n');
  mj_str gap = tag.len && value.len ? MJ_STR(" ") : MJ_STR("");
  MJ_TRY(MJ_ARENA_JOIN(&node->text, &b->yaml->arena, tag, gap, value));
  MJ_TRY(count(b, 0, node->text.len));
  node->bytes = (uint32_t)node->text.len;
  return place(b, node, text_of(event->data.scalar.anchor));
}

/* "*name" with no anchor of that name is a glob. */
static mj_status add_alias(builder *b, mj_str name) {
  mj_yaml_node *node = mj_map_get(&b->anchors, name);
  if (node) {
    MJ_TRY(count(b, node->size, node->bytes));
  } else {
    MJ_TRY(new_node(&node, b, MJ_YAML_TEXT));
    MJ_TRY(MJ_ARENA_JOIN(&node->text, &b->yaml->arena, MJ_STR("*"), name));
  }
  return place(b, node, MJ_STR(""));
}

static mj_status open_collection(builder *b, const yaml_event_t *event) {
  bool is_map = event->type == YAML_MAPPING_START_EVENT;
  if (b->depth == DEEPEST)
    return too_deep();
  open_node *opened = &b->open[b->depth++];
  opened->first_item = b->items.count;
  MJ_TRY(new_node(&opened->node, b, is_map ? MJ_YAML_MAP : MJ_YAML_LIST));
  mj_str tag = local_tag(is_map ? event->data.mapping_start.tag : event->data.sequence_start.tag);
  mj_str anchor =
      text_of(is_map ? event->data.mapping_start.anchor : event->data.sequence_start.anchor);
  opened->node->start = b->end = mark_of(event->end_mark);
  opened->node->is_flow = is_map ? event->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE
                                 : event->data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE;
  opened->node->is_block_pair = is_map && !tag.len && !opened->node->is_flow;
  if (tag.len)
    MJ_TRY(mj_arena_copy(&opened->node->text, &b->yaml->arena, tag));
  return mj_arena_copy(&opened->anchor, &b->yaml->arena, anchor);
}

static mj_status close_collection(builder *b, const yaml_event_t *event) {
  const open_node *closed = &b->open[--b->depth];
  mj_yaml_node *node = closed->node;
  node->end = b->end;
  if (node->is_flow)
    b->end = mark_of(event->end_mark);
  node->count = b->items.count - closed->first_item;
  const mj_yaml_node **items = mj_arena_alloc(&b->yaml->arena, node->count * sizeof(void *));
  if (!items)
    return MJ_NO_MEMORY;
  node->items = items;
  node->depth = 1;
  node->is_block_pair &= node->count == 2;
  for (size_t i = 0; i < node->count; i++) {
    const mj_yaml_node *item = items[i] = b->items.items[closed->first_item + i];
    node->size += item->size;
    node->bytes += item->bytes;
    if (item->depth >= node->depth)
      node->depth = (uint8_t)(item->depth + 1);
    node->is_block_pair &= item->text.len && item->line == node->line;
  }
  b->items.count = closed->first_item;
  return place(b, node, closed->anchor);
}

static mj_status take_event(builder *b, const yaml_event_t *event) {
  b->line = event->start_mark.line + 1;
  bool starts_root =
      !b->depth &&
      (event->type == YAML_SCALAR_EVENT || event->type == YAML_ALIAS_EVENT ||
       event->type == YAML_SEQUENCE_START_EVENT || event->type == YAML_MAPPING_START_EVENT);
  if (starts_root && event->type == YAML_SCALAR_EVENT && !event->data.scalar.length)
    return MJ_OK;
  b->done = event->type == YAML_STREAM_END_EVENT || (starts_root && b->yaml->root);
  if (starts_root && b->yaml->root)
    return mj_warn(b->yaml->warnings, b->yaml->file, b->line,
                   "a second YAML document; only the first is read");
  switch (event->type) {
  case YAML_SCALAR_EVENT:
    return add_scalar(b, event);
  case YAML_ALIAS_EVENT:
    b->end = mark_of(event->end_mark);
    return add_alias(b, text_of(event->data.alias.anchor));
  case YAML_SEQUENCE_START_EVENT:
  case YAML_MAPPING_START_EVENT:
    return open_collection(b, event);
  case YAML_SEQUENCE_END_EVENT:
  case YAML_MAPPING_END_EVENT:
    return b->depth ? close_collection(b, event) : MJ_OK;
  default:
    return MJ_OK;
  }
}

static bool is_indented_with_tab(mj_str text, size_t line) {
  mj_str row = MJ_STR("");
  while (line && mj_str_next(&row, &text, '\n'))
    line--;
  return !line && mj_str_has(mj_str_first(row, mj_str_span(row, " \t")), '\t');
}

static mj_status syntax_error(size_t *line, const yaml_parser_t *parser, mj_str text) {
  if (parser->error == YAML_MEMORY_ERROR || !parser->problem)
    return MJ_FAIL_MEMORY();
  if (parser->error == YAML_READER_ERROR) {
    *line = mj_text_line_at(text, parser->problem_offset);
    if (strstr(parser->problem, "control characters"))
      return MJ_FAIL(MJ_INVALID, "the control character U+%04X, which YAML does not allow",
                     (unsigned)parser->problem_value);
    return MJ_FAIL(MJ_INVALID, "not UTF-8 text: %s", parser->problem);
  }
  *line = parser->problem_mark.line + 1;
  if (is_indented_with_tab(text, *line))
    return MJ_FAIL(MJ_INVALID, "a tab as indent, which YAML does not allow: use spaces");
  if (!parser->context)
    return MJ_FAIL(MJ_INVALID, "not valid YAML: %s", parser->problem);
  /* A bracket or quote that is never closed shows only at the end, far from its cause. */
  size_t last_line = mj_text_line_at(text, text.len - 1);
  size_t context_line = parser->context_mark.line + 1;
  if (context_line > last_line)
    context_line = last_line;
  if (*line > last_line)
    *line = context_line;
  return MJ_FAIL(MJ_INVALID, "not valid YAML: %s %s from line %zu", parser->problem,
                 parser->context, context_line);
}

static mj_status build(size_t *line, mj_yaml *yaml, mj_str text) {
  yaml_parser_t parser;
  if (!yaml_parser_initialize(&parser))
    return MJ_FAIL_MEMORY();
  yaml_parser_set_input_string(&parser, (const unsigned char *)text.ptr, text.len);
  yaml_parser_set_encoding(&parser, YAML_UTF8_ENCODING);
  builder b = {.yaml = yaml};
  mj_status status = MJ_OK;
  while (!status && !b.done) {
    yaml_event_t event;
    status = yaml_parser_parse(&parser, &event) ? take_event(&b, &event)
                                                : syntax_error(&b.line, &parser, text);
    yaml_event_delete(&event);
  }
  *line = b.line;
  if (status)
    mj_yaml_free(yaml);
  yaml_parser_delete(&parser);
  free(b.items.items);
  mj_map_free(&b.anchors);
  return status;
}

mj_status mj_yaml_parse(size_t *line, mj_yaml *yaml, mj_buf *text) {
  *line = 0;
  MJ_TRY(mj_text_decode(text));
  MJ_TRY(mj_text_check(line, mj_buf_str(text)));
  mj_status status = build(line, yaml, mj_buf_str(text));
  if (status != MJ_INVALID)
    return status;
  /* Only now, so that valid YAML always means what the standard says. */
  mj_buf quoted = {0};
  status = mj_lenient_quote(&quoted, mj_buf_str(text));
  mj_buf_free(text);
  *text = quoted;
  return status ? status : build(line, yaml, mj_buf_str(text));
}

void mj_yaml_free(mj_yaml *yaml) {
  mj_arena_free(&yaml->arena);
  yaml->root = NULL;
}
