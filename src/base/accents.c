#include "base/accents.h"

#include "base/text.h"

/* For each combining mark, pairs of a letter and that letter with the mark (Unicode's canonical
 * compositions). */
static const struct {
  uint32_t mark;
  const uint_least16_t *pairs;
} marks[] = {
    {0x0300, u"AÀEÈIÌOÒUÙaàeèiìoòuùÜǛüǜNǸnǹЕЀИЍеѐиѝĒḔēḕŌṐōṑWẀwẁÂẦâầĂẰăằÊỀêềÔỒôồƠỜơờƯỪưừYỲyỳ"},
    {0x0301, u"AÁEÉIÍOÓUÚYÝaáeéiíoóuúyýCĆcćLĹlĺNŃnńRŔrŕSŚsśZŹzźÜǗüǘGǴgǵÅǺåǻÆǼæǽØǾøǿ¨΅ΑΆΕΈΗΉ"
             u"ΙΊΟΌΥΎΩΏϊΐαάεέηήιίϋΰοόυύωώϒϓГЃКЌгѓкќÇḈçḉĒḖēḗÏḮïḯKḰkḱMḾmḿÕṌõṍŌṒōṓPṔpṕŨṸũṹWẂwẃ"
             u"ÂẤâấĂẮăắÊẾêếÔỐôốƠỚơớƯỨưứ"},
    {0x0302, u"AÂEÊIÎOÔUÛaâeêiîoôuûCĈcĉGĜgĝHĤhĥJĴjĵSŜsŝWŴwŵYŶyŷZẐzẑẠẬạậẸỆẹệỌỘọộ"},
    {0x0303, u"AÃNÑOÕaãnñoõIĨiĩUŨuũVṼvṽÂẪâẫĂẴăẵEẼeẽÊỄêễÔỖôỗƠỠơỡƯỮưữYỸyỹ"},
    {0x0304, u"AĀaāEĒeēIĪiīOŌoōUŪuūÜǕüǖÄǞäǟȦǠȧǡÆǢæǣǪǬǫǭÖȪöȫÕȬõȭȮȰȯȱYȲyȳИӢиӣУӮуӯGḠgḡḶḸḷḹṚṜṛṝ"},
    {0x0306, u"AĂaăEĔeĕGĞgğIĬiĭOŎoŏUŬuŭУЎИЙийуўЖӁжӂАӐаӑЕӖеӗȨḜȩḝẠẶạặ"},
    {0x0307, u"CĊcċEĖeėGĠgġIİZŻzżAȦaȧOȮoȯBḂbḃDḊdḋFḞfḟHḢhḣMṀmṁNṄnṅPṖpṗRṘrṙSṠsṡŚṤśṥŠṦšṧṢṨṣṩTṪ"
             u"tṫWẆwẇXẊxẋYẎyẏſẛ"},
    {0x0308, u"AÄEËIÏOÖUÜaäeëiïoöuüyÿYŸΙΪΥΫιϊυϋϒϔЕЁІЇеёіїАӒаӓӘӚәӛЖӜжӝЗӞзӟИӤиӥОӦоӧӨӪөӫЭӬэӭУӰ"
             u"уӱЧӴчӵЫӸыӹHḦhḧÕṎõṏŪṺūṻWẄwẅXẌxẍtẗ"},
    {0x0309, u"AẢaảÂẨâẩĂẲăẳEẺeẻÊỂêểIỈiỉOỎoỏÔỔôổƠỞơởUỦuủƯỬưửYỶyỷ"},
    {0x030a, u"AÅaåUŮuůwẘyẙ"},
    {0x030b, u"OŐoőUŰuűУӲуӳ"},
    {0x030c, u"CČcčDĎdďEĚeěLĽlľNŇnňRŘrřSŠsšTŤtťZŽzžAǍaǎIǏiǐOǑoǒUǓuǔÜǙüǚGǦgǧKǨkǩƷǮʒǯjǰHȞhȟ"},
    {0x030f, u"AȀaȁEȄeȅIȈiȉOȌoȍRȐrȑUȔuȕѴѶѵѷ"},
    {0x0311, u"AȂaȃEȆeȇIȊiȋOȎoȏRȒrȓUȖuȗ"},
    {0x031b, u"OƠoơUƯuư"},
    {0x0323, u"BḄbḅDḌdḍHḤhḥKḲkḳLḶlḷMṂmṃNṆnṇRṚrṛSṢsṣTṬtṭVṾvṿWẈwẉZẒzẓAẠaạEẸeẹIỊiịOỌoọƠỢơợUỤuụ"
             u"ƯỰưựYỴyỵ"},
    {0x0324, u"UṲuṳ"},
    {0x0325, u"AḀaḁ"},
    {0x0326, u"SȘsșTȚtț"},
    {0x0327, u"CÇcçGĢgģKĶkķLĻlļNŅnņRŖrŗSŞsşTŢtţEȨeȩDḐdḑHḨhḩ"},
    {0x0328, u"AĄaąEĘeęIĮiįUŲuųOǪoǫ"},
    {0x032d, u"DḒdḓEḘeḙLḼlḽNṊnṋTṰtṱUṶuṷ"},
    {0x032e, u"HḪhḫ"},
    {0x0330, u"EḚeḛIḬiḭUṴuṵ"},
    {0x0331, u"BḆbḇDḎdḏKḴkḵLḺlḻNṈnṉRṞrṟTṮtṯZẔzẕhẖ"},
    {0x3099, u"かがきぎくぐけげこごさざしじすずせぜそぞただちぢつづてでとどはばひびふぶ"
             u"へべほぼうゔゝゞカガキギクグケゲコゴサザシジスズセゼソゾタダチヂツヅテデ"
             u"トドハバヒビフブヘベホボウヴワヷヰヸヱヹヲヺヽヾ"},
    {0x309a, u"はぱひぴふぷへぺほぽハパヒピフプヘペホポ"},
};

/* Takes one character from the front of `text`. `*code_point` is 0 for a byte that starts none of
 * one to three bytes, which is all that the table holds. */
static mj_str next_character(uint32_t *code_point, mj_str *text) {
  const unsigned char *bytes = (const unsigned char *)text->ptr;
  size_t len = bytes[0] >> 5 == 0x6 ? 2 : bytes[0] >> 4 == 0xe ? 3 : 1;
  *code_point = len > 1 ? bytes[0] & (0x7fU >> len) : bytes[0] < 0x80 ? bytes[0] : 0;
  for (size_t i = 1; i < len; i++) {
    if (i < text->len && bytes[i] >> 6 == 0x2) {
      *code_point = *code_point << 6 | (bytes[i] & 0x3fU);
    } else {
      *code_point = 0;
      len = 1;
    }
  }
  mj_str character = mj_str_first(*text, len);
  *text = mj_str_skip(*text, len);
  return character;
}

static uint32_t composition_of(uint32_t letter, uint32_t mark) {
  for (size_t i = 0; i < MJ_COUNT(marks); i++)
    for (const uint_least16_t *pair = marks[i].pairs; marks[i].mark == mark && *pair; pair += 2)
      if (pair[0] == letter)
        return pair[1];
  return 0;
}

mj_status mj_accents_compose(mj_buf *out, mj_str text) {
  MJ_TRY(MJ_BUF_SET(out, MJ_STR("")));
  uint32_t letter = 0;
  size_t letter_at = 0;
  while (text.len) {
    uint32_t code_point;
    mj_str character = next_character(&code_point, &text);
    uint32_t composed = code_point < 0x300 ? 0 : composition_of(letter, code_point);
    if (composed) {
      letter = composed;
      mj_buf_cut(out, letter_at);
      MJ_TRY(mj_utf8_add(out, composed));
    } else {
      letter = code_point;
      letter_at = out->count;
      MJ_TRY(mj_buf_add(out, character));
    }
  }
  return MJ_OK;
}

static mj_status add_decomposed(mj_buf *out, uint32_t code_point) {
  for (size_t i = 0; code_point >= 0xc0 && i < MJ_COUNT(marks); i++)
    for (const uint_least16_t *pair = marks[i].pairs; *pair; pair += 2)
      if (pair[1] == code_point) {
        MJ_TRY(add_decomposed(out, pair[0]));
        return mj_utf8_add(out, marks[i].mark);
      }
  return mj_utf8_add(out, code_point);
}

mj_status mj_accents_decompose(mj_buf *out, mj_str text) {
  MJ_TRY(MJ_BUF_SET(out, MJ_STR("")));
  while (text.len) {
    uint32_t code_point;
    mj_str character = next_character(&code_point, &text);
    MJ_TRY(code_point >= 0xc0 ? add_decomposed(out, code_point) : mj_buf_add(out, character));
  }
  return MJ_OK;
}
