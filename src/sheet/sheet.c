#include "sheet/sheet.h"

void sheet_finish(Sheet *sheet) {
    for (size_t i = 0; i < sheet->tiles.count; i++)
        image_finish(&sheet->tiles.items[i].picture);
    for (size_t i = 0; i < sheet->files.count; i++)
        job_file_destroy(sheet->files.items[i]);
    input_set_finish(&sheet->inputs);
    arena_finish(&sheet->arena);
    *sheet = (Sheet){0};
}

Rect sheet_cel_rect(const Sheet *sheet, const Cel *cel) {
    const Tile *tile = &sheet->tiles.items[cel->tile];
    return (Rect){tile->x, tile->y, tile->picture.width, tile->picture.height};
}

size_t sheet_cel_page(const Sheet *sheet, const Cel *cel) {
    return sheet->tiles.items[cel->tile].page;
}
