//! What holds for every request, in the OpenAPI description.

use utoipa::{
    PartialSchema,
    openapi::{
        Content, InfoBuilder, OpenApi, ResponseBuilder,
        security::{Http, HttpAuthScheme, SecurityRequirement, SecurityScheme},
    },
};

const ABOUT: &str = "Fair play for a chess server. It gives evidence with a measured false-alarm rate, never a verdict. \
    A refusal is a sentence in plain text.";

const REFUSALS: [(&str, &str); 9] = [
    ("400", "The request cannot be read"),
    ("401", "The token is missing, unknown or revoked"),
    ("403", "The token's role may not do this"),
    ("404", "There is no such account, game or case"),
    ("413", "The body is over 16 MB"),
    ("415", "The body is not JSON"),
    ("422", "The request cannot be done"),
    ("429", "The token makes over 200 requests a second"),
    ("503", "The casebook or the engine cannot be used now; try again"),
];

pub fn completed(mut api: OpenApi) -> OpenApi {
    api.info = InfoBuilder::new()
        .title("Kempelen")
        .version(env!("CARGO_PKG_VERSION"))
        .description(Some(ABOUT))
        .build();
    let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    api.components.get_or_insert_default().add_security_scheme("token", bearer);
    api.security = Some(vec![SecurityRequirement::new("token", [""; 0])]);
    let paths = api.paths.paths.values_mut();
    for operation in paths.flat_map(|own| [&mut own.get, &mut own.post, &mut own.delete]).flatten()
    {
        operation.responses.responses.extend(REFUSALS.map(|(status, why)| {
            let text = Content::new(Some(String::schema()));
            (
                status.into(),
                ResponseBuilder::new().description(why).content("text/plain", text).build().into(),
            )
        }));
    }
    api
}
