package demo

type language struct{ code, apology, praise, complaint string }

var (
	english = language{"en",
		"I'm sorry, I can't reach that system right now. I've passed your question to a colleague, who will mail you today. | " +
			"Sorry, that lookup is failing and I don't want to guess. A colleague will follow up by mail today.",
		"Quick and clear, thanks. | Faster than phoning. | Sorted in a minute. | Exactly what I needed.",
		"All that waiting for an apology. | It couldn't answer a simple question. | I still know nothing. | Just let me talk to a person."}
	german = language{"de", "Das System ist gerade leider nicht erreichbar. Unser Team meldet sich heute per E-Mail bei Ihnen.",
		"Schnell und freundlich, danke!", "Lange gewartet und keine Antwort bekommen."}
	spanish = language{"es", "Lo siento, ahora mismo no puedo acceder al sistema. Nuestro equipo te escribirá hoy por correo.",
		"Muy rápido, ¡gracias!", "No me ha resuelto nada."}
	japanese = language{"ja", "申し訳ございません。現在システムに接続できません。本日中に担当者からメールでご連絡いたします。",
		"すぐに分かって助かりました。", "待たされたのに、何も分かりませんでした。"}
)

const askAgain = "Can you try once more? I really need to know today. | That's no help. Please try again."

type supportChat struct {
	weight   int
	topic    string
	language language
	turns    []supportTurn
}

type supportTurn struct {
	ask                      string
	uses                     []toolUse
	answer                   string
	goal, sentiment, outcome string
	complaint                string      // set where the right answer still disappoints
	refund                   *refundCase // the review that this turn starts
}

var (
	inTransit = toolUse{trackParcel, `{"parcel": "{parcel}"}`, `{"parcel": "{parcel}", "status": "in_transit", "last_scan": "{depot}", "due": "{due}"}`}
	inStock   = toolUse{checkStock, `{"product": "{product}"}`, `{"sku": "{sku}", "in_stock": {stock}, "price_usd": {price}}`}
	returning = toolUse{startReturn, `{"order": "{order}", "sku": "{sku}"}`, `{"return": "R-{case}", "label_sent_to_email": "{email}", "days_to_post": 14}`}
)

const (
	findParcel = "Find out when an order will arrive."
	parcelDue  = "The customer learned where the parcel is and when it is due."
)

var whereIsMyParcel = supportChat{26, "shipping", english, []supportTurn{{
	ask: "Where is my order {order}? | Hi, any news on {order}? It's the {product}. | When will order {order} arrive? I have a trip coming up. | " +
		"I ordered the {product} ({order}) and haven't heard anything since.",
	uses: []toolUse{shippedOrder, inTransit},
	answer: "Your {product} was last scanned at the {depot} and is due on {due_day}. The tracking number is {parcel}. | " +
		"Order {order} is on its way: it has passed the {depot} and should reach you on {due_day}.",
	goal: findParcel, sentiment: calm, outcome: parcelDue,
}, {
	ask:    "Can I get a text when it's close? | I might be out on {due_day}. Can they text me first?",
	uses:   []toolUse{{textUpdates, `{"parcel": "{parcel}", "phone": "{phone}"}`, `{"subscribed": true, "notice_minutes": 60}`}},
	answer: "Done. The carrier will text the number on your account about an hour before delivery.",
	goal:   "Get a text before a delivery.", sentiment: calm, outcome: "Delivery texts were turned on.",
}, {
	ask: "Great, thanks! | Perfect, that's all.", answer: "You're welcome. Enjoy the {product}!",
	goal: "Close the chat.", sentiment: pleased, outcome: "The chat ended with nothing left open.",
}}}

var supportChats = []supportChat{
	whereIsMyParcel,
	{7, "shipping", english, []supportTurn{{
		ask: "Order {order} has been stuck for days. What is going on? | Why hasn't {order} moved in days?",
		uses: []toolUse{shippedOrder, {trackParcel, `{"parcel": "{parcel}"}`,
			`{"parcel": "{parcel}", "status": "delayed", "cause": "storm", "last_scan": "{depot}", "due": "{due}"}`}},
		answer: "I'm sorry about the wait. A storm held your parcel at the {depot}, and it is now due on {due_day}.",
		goal:   "Find out why a parcel is late.", sentiment: annoyed, outcome: "The customer learned the cause and the new date.",
	}, {
		ask: "That's too late for me. Can you upgrade it to express?", answer: "I can't change the service once the carrier has the parcel. If it comes too late, you can return it for free.",
		goal: "Speed up a late parcel.", sentiment: annoyed, outcome: "The request was declined, and a free return was offered.",
		complaint: "A free return doesn't help me this weekend. | You could at least refund the shipping.",
	}}},
	{13, "returns", english, []supportTurn{{
		ask:    "I'd like to return the {product} from order {order}. It's unused. | The {product} isn't right for me. How do I send it back? The order is {order}.",
		uses:   []toolUse{deliveredOrder, returning},
		answer: "I've opened return R-{case} and mailed you a prepaid label. Please post the {product} within 14 days.",
		goal:   "Return an unwanted item.", sentiment: calm, outcome: "A return was opened and a label sent.",
	}, {
		ask: "When do I get my money back? | And how long does the refund take?", answer: "We refund the ${price} to your card when the parcel reaches us. Banks usually show it three to five working days later.",
		goal: "Learn when a refund arrives.", sentiment: calm, outcome: "The customer learned how long a refund takes.",
	}}},
	{8, "refunds", english, []supportTurn{{
		ask: "My {product} arrived damaged. The order is {order}. | The box for {order} was crushed, and the {product} is ruined.", uses: []toolUse{deliveredOrder},
		answer: "I'm sorry to hear that. Would you like a replacement {product}, or the ${price} back?",
		goal:   "Report an item that arrived damaged.", sentiment: annoyed, outcome: "The customer was offered a replacement or a refund.",
	}, {
		ask:    "A refund, please. | Just the money back.",
		uses:   []toolUse{{requestRefund, `{"order": "{order}", "reason": "damaged in transit"}`, `{"case": "C-{case}", "status": "in_review"}`}},
		answer: "I've opened case C-{case}. You'll have the decision by mail within a few minutes.",
		goal:   "Get a refund for a damaged item.", sentiment: calm, outcome: "A refund review was started.", refund: &damagedInTransit,
	}}},
	{9, "billing", english, []supportTurn{{
		ask: "I think I was charged twice for {order}. | My bank shows ${price} twice for order {order}!",
		uses: []toolUse{{listCharges, `{"order": "{order}"}`, `{"card_number": "{card}", "charges": [
			{"amount_usd": {price}, "status": "captured"}, {"amount_usd": {price}, "status": "hold", "expires": "{due}"}]}`}},
		answer: "You were charged ${price} only once. The second line is a temporary hold, which your bank will release by {due_day}.",
		goal:   "Clear up what looks like a double charge.", sentiment: worried, outcome: "The second charge was explained as a hold.",
	}, {
		ask:    "That's a relief. Can you send me the invoice?",
		uses:   []toolUse{{sendMail, `{"template": "invoice", "order": "{order}"}`, `{"status": "queued", "to_email": "{email}"}`}},
		answer: "The invoice for {order} is on its way to the address on your account.",
		goal:   "Get an invoice.", sentiment: pleased, outcome: "The invoice was mailed.",
	}}},
	{9, "stock", english, []supportTurn{{
		ask: "Is the {product} in stock? | Do you have the {product} at the moment?", uses: []toolUse{inStock},
		answer: "Yes, we have {stock} in stock, at ${price} each.",
		goal:   "Check that an item is in stock.", sentiment: curious, outcome: "The customer learned that the item is available.",
	}}},
	{5, "stock", english, []supportTurn{{
		ask:    "The {product} shows as sold out. Is it coming back?",
		uses:   []toolUse{{checkStock, `{"product": "{product}"}`, `{"sku": "{sku}", "in_stock": 0, "restock_date": null}`}},
		answer: "It is sold out, and I have no date for more yet. Shall I mail you when it's back?",
		goal:   "Learn when a sold-out item returns.", sentiment: calm, outcome: "No date could be given.", complaint: "Not even a rough date?",
	}, {
		ask: "Yes, please.", uses: []toolUse{{watchStock, `{"sku": "{sku}", "email": "{email}"}`, `{"watching": true}`}},
		answer: "Done. You'll get one mail as soon as the {product} is back.",
		goal:   "Be told when an item is back.", sentiment: calm, outcome: "A stock alert was set.",
	}}},
	{7, "orders", english, []supportTurn{{
		ask:    "Please cancel {order}. I ordered it by mistake. | Is it too late to cancel order {order}?",
		uses:   []toolUse{packingOrder, {changeOrder, `{"order": "{order}", "action": "cancel"}`, `{"status": "canceled", "refund": {"amount_usd": {price}, "card_number": "{card}"}}`}},
		answer: "It hadn't shipped yet, so I've canceled {order}. The ${price} is going back to your card.",
		goal:   "Cancel an order.", sentiment: worried, outcome: "The order was canceled and refunded.",
	}}},
	{4, "shipping", german, []supportTurn{{
		ask: "Wo bleibt meine Bestellung {order}? | Guten Tag, wann kommt die Bestellung {order} an?", uses: []toolUse{shippedOrder, inTransit},
		answer: "Ihr Paket ist unterwegs und kommt voraussichtlich am {due} an. Die Sendungsnummer lautet {parcel}.",
		goal:   findParcel, sentiment: calm, outcome: parcelDue,
	}, {
		ask: "Super, vielen Dank!", answer: "Gern geschehen. Viel Freude damit!",
		goal: "Close the chat.", sentiment: pleased, outcome: "The chat ended with nothing left open.",
	}}},
	{4, "returns", spanish, []supportTurn{{
		ask: "Hola, quiero devolver el pedido {order}. Está sin usar.", uses: []toolUse{deliveredOrder, returning},
		answer: "He abierto la devolución R-{case} y te he enviado una etiqueta prepagada por correo. Tienes 14 días para enviar el paquete.",
		goal:   "Return an unwanted item.", sentiment: calm, outcome: "A return was opened and a label sent.",
	}}},
	{3, "shipping", japanese, []supportTurn{{
		ask: "注文 {order} はいつ届きますか？", uses: []toolUse{shippedOrder, inTransit},
		answer: "ご注文の商品は配送中で、{due} にお届けの予定です。追跡番号は {parcel} です。",
		goal:   findParcel, sentiment: calm, outcome: parcelDue,
	}}},
}
