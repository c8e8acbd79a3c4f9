"""Plain refusals in languages other than English: the speaker cannot answer, or the context does not say."""

import re

_NEAR = r"[^.;]{0,50}?"

# Each language's negatives, which a sentence must have, and its cues.
_SPACED = [
    (
        "pas aucun aucune impossible rien",
        r"\bje (?:ne |n')(?:peux|sais|suis pas en mesure|dispose|trouve|ai (?:pas|aucune)|parviens)"
        rf"|\b(?:contexte|documents?|extraits?|passages?|textes?|sources){_NEAR} (?:ne |n')"
        r"(?:contien|mentionn|précis|fourni|indiqu|permet|donn|di[ts])"
        r"|\b(?:impossible|pas possible) de (?:répondre|déterminer|dire|savoir)"
        r"|\b(?:aucune |pas (?:assez |suffisamment )?d')information"
        r"|\bpas (?:mentionn|précis|indiqu)\w+ dans l\w+ (?:contexte|document|extrait|passage|texte)",
    ),
    (
        "nicht keine keinen nichts",
        rf"\b(?:ich kann|kann ich){_NEAR}\b(?:nicht|keine)\b{_NEAR}(?:antwort|sagen|finden|bestimmen|helfen|ermitteln"
        r"|angabe)"
        r"|\b(?:ich wei(?:ß|ss)|wei(?:ß|ss) ich) (?:\w+ ){0,2}nicht|\bkeine (?:\w+ )?(?:informationen|angaben)\b"
        rf"|\b(?:kontext|dokument|ausz[uü]g|text|quellen)\w*{_NEAR}\bnicht (?:hervor|erwähnt|genannt|angegeben"
        r"|enthalten)"
        r"|\bnicht (?:genug|genügend|ausreichend\w*) informationen"
        r"|\blässt sich (?:\w+ ){0,6}nicht (?:beantworten|sagen)",
    ),
    (
        "no",
        r"\bno (?:lo |le )?(?:puedo|sé|dispongo|encuentro|he encontrado|encontré)\b"
        r"|\bno (?:tengo|hay) (?:\w+ )?(?:información|datos|acceso a)"
        r"|\bno (?:es posible|se puede) (?:responder|determinar)"
        rf"|\b(?:contexto|documentos?|textos?|fragmentos?|pasajes?|fuentes){_NEAR} no "
        r"(?:se )?(?:contiene|menciona|proporciona|incluye|especifica|indica|dice)"
        r"|\bno se (?:menciona|especifica) en\b",
    ),
    (
        "não",
        r"\bnão (?:posso|sei|consigo|consegui|encontrei)\b|\bnão (?:tenho|há) (?:\w+ )?(?:informaç|dados)"
        r"|\bnão (?:é|foi) possível (?:responder|determinar|encontrar)"
        rf"|\b(?:contexto|documentos?|textos?|trechos?|fontes){_NEAR} não (?:cont[éê]m|menciona|fornece|inclu"
        r"|especifica|informa)",
    ),
    (
        "non",
        r"\bnon (?:lo )?(?:posso|so|sono in grado|riesco|ho trovato|dispongo)\b"
        r"|\bnon (?:ho|ci sono) (?:\w+ )?informazioni"
        r"|\bnon è possibile (?:rispondere|determinare|stabilire)"
        rf"|\b(?:contesto|document[oi]|test[oi]|estratti|brani|fonti){_NEAR} non (?:cont[ei]|menzion|fornis|specific"
        r"|indic|riport)",
    ),
    (
        "nie brak",
        r"\bnie (?:mogę|wiem|jestem w stanie|potrafię|znalazł[ae]m)\b"
        r"|\b(?:nie (?:mam|ma|posiadam)|brak) (?:\w+ )?(?:informacji|danych)"
        r"|\bnie (?:można|da się) (?:odpowiedzieć|ustalić|określić)"
        rf"|\b(?:kontek[sś]|dokument|tek[sś]|fragment|źródł)\w*{_NEAR} nie (?:zawiera|poda|wspomina|mówi)",
    ),
    (
        "не нет невозможно недостаточно отсутствует",
        r"\bне (?:могу|знаю|наш[её]л|нашла|располагаю|удалось найти)\b"
        r"|\b(?:нет|недостаточно|отсутствует) (?:\w+ )?(?:информаци|данных|сведений)"
        r"|\bневозможно (?:ответить|определить)"
        rf"|\b(?:контекст|документ|текст|отрывк|фрагмент|источник)\w*{_NEAR} не (?:содерж|указ|упомина|говорится"
        r"|сказано)",
    ),
]
_LANGUAGES = [(frozenset(negatives.split()), re.compile(cues)) for negatives, cues in _SPACED]
_CHINESE_OR_JAPANESE = re.compile(
    r"(?:无法|無法|我不能).{0,20}?(?:回答|确定|確定|得知|判断|判斷|找到)|我(?:无法|無法|不知道|不清楚|不确定)"
    r"|(?:没有|沒有|未|缺少|缺乏).{0,20}?(?:相关|相關|足够|足夠|有关|关于).{0,20}?(?:信息|資訊|资料|資料)|信息不足"
    r"|(?:上下文|文档|文檔|文本|资料|資料|段落|材料).{0,10}?(?:没有|沒有|未|不包含).{0,2}?(?:提|包含|说明|說明|给出|信息)"
    r"|(?:答え|回答|判断|特定)(?:することが|することは|は)?(?:でき|られ)(?:ません|かねます)|(?:わ|分)かりません"
    r"|(?:情報|記載|記述|言及)(?:が|は)?.{0,6}?(?:ありません|(?:含まれ|され)ていません|見つかりません|見当たりません|不足)"
)
APOLOGY = re.compile(
    r"(?:je suis )?désolée?|(?:es )?tut mir leid|entschuldigung|lo siento|lo lamento|desculpe|sinto muito|mi dispiace"
    r"|przepraszam|przykro mi|извините|простите|很?抱歉|对不起|對不起|申し訳(?:ありません|ございません)|すみません"
)


def found(folded: str, words: set[str]) -> bool:
    if not folded.isascii() and _CHINESE_OR_JAPANESE.search(folded):
        return True
    return any(not negatives.isdisjoint(words) and cues.search(folded) for negatives, cues in _LANGUAGES)
